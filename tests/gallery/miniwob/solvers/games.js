// Tasks in which the page answers, and the next move depends on it.
import { need, Unwinnable } from "../page.js";
import { least } from "./common.js";

const TRIPLES = ["012", "345", "678", "036", "147", "258", "048", "246"].map((triple) => [...triple]);
const hasWon = (board, mark) => TRIPLES.some((triple) => triple.every((at) => board[at] === mark));
const freeSquares = (board) => board.flatMap((mark, at) => (mark ? [] : at));

/** The chance that X wins by taking the square `at`, against an O that plays at random but more often takes a win or blocks one. */
function chance(before, at) {
  const board = before.with(at, "x");
  if (hasWon(board, "x")) return 1;
  const free = freeSquares(board);
  const completing = (mark) => free.find((square) => hasWon(board.with(square, mark), mark));
  const chances = free.map((reply) => {
    const next = board.with(reply, "o");
    return hasWon(next, "o") ? 0 : Math.max(0, ...freeSquares(next).map((square) => chance(next, square)));
  });
  const atRandom = chances.reduce((sum, value) => sum + value / free.length, 0);
  return (atRandom + (chances[free.indexOf(completing("o") ?? completing("x"))] ?? atRandom)) / 2;
}

/** The size of the field in hot-cold, and the distances at which its signal changes. */
const FIELD = { width: 154, height: 125 };
const signalAt = (distance) => (distance < 5 ? "HOT" : distance < 10 ? "WARM" : distance < 40 ? "COLD" : "ICE COLD");

export default {
  async "tic-tac-toe"(p) {
    const squares = p.all("clickable");
    const markOn = ({ ref }) => /\b[xo]\b/.exec(p.all().find((control) => control.ref === ref)?.name.toLowerCase())?.[0];
    for (;;) {
      const board = squares.map(markOn);
      if (hasWon(board, "x")) return;
      if (hasWon(board, "o") || !freeSquares(board).length) throw new Unwinnable("The game was not won.");
      const move = squares[least(freeSquares(board).map((at) => [at, chance(board, at)]), ([, odds]) => -odds)[0]];
      await p.click(move);
      await p.look();
      need(markOn(move), "the mark on the square that was played");
    }
  },
  async "hot-cold"(p) {
    const [field, outside] = [p.one("clickable"), p.one("canvas")];
    const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
    let spots = [];
    for (let x = 2; x < FIELD.width; x += 2) for (let y = 2; y < FIELD.height; y += 2) spots.push([x, y]);
    while (spots.length) {
      const worstCase = (probe) => {
        const counts = {};
        for (const signal of spots.map((spot) => signalAt(apart(spot, probe)))) counts[signal] = (counts[signal] ?? 0) + 1;
        return Math.max(...Object.values(counts));
      };
      const probes = spots.filter((_, at) => at % Math.ceil(spots.length / 40) === 0);
      const [probe] = least(probes.map((spot) => [spot, worstCase(spot)]), ([, left]) => left);
      // Only `drag` takes a point within an element. One that begins on the canvas is no click, and selects no text.
      await p.drag(outside, field, { toAt: probe });
      const [signal] = need(/ICE COLD|COLD|WARM|HOT/.exec((await p.look()).text), "the signal");
      if (signal === "HOT") return p.drag(field, field, { fromAt: probe, toAt: probe });
      // The page counts from a corner that is a little off the field's own.
      spots = spots.filter((spot) => spot !== probe && [-3, 0, 3].some((slack) => signalAt(apart(spot, probe) + slack) === signal));
    }
    throw new Error("No spot fits the signals.");
  },
  async "guess-number"(p) {
    for (let [low, high] = [0, 9]; low <= high; ) {
      const guess = (low + high) >> 1;
      await p.type(p.one("spinbutton"), guess, { clear: true });
      await p.push();
      const [hint] = need(/lower|higher|Correct/.exec((await p.look()).text), "the hint");
      if (hint === "Correct") return;
      [low, high] = hint === "lower" ? [low, guess - 1] : [guess + 1, high];
    }
  },
  async "generate-number"(p) {
    const [kind, bound] = p.asked(/(odd|even|less|greater)(?: than (\d+))?/);
    const suits = (number) => ({ odd: number % 2 === 1, even: number % 2 === 0, less: number < bound, greater: number > bound })[kind];
    for (let tries = 0; tries < 50 && !suits(parseInt(p.text)); tries++) {
      await p.push("Generate");
      await p.look();
    }
    await p.push();
  },
  async "find-greatest"(p) {
    const [cards, values] = [p.all("clickable"), []];
    for (const card of cards) {
      await p.click(card);
      const turned = (await p.look()).all().find(({ ref }) => ref === card.ref);
      values.push(Number(need(/\d+/.exec(turned?.name), "the card's number")));
    }
    await p.click(cards[values.indexOf(Math.max(...values))]);
    await p.push();
  },
  async "ascending-numbers"(p) {
    const [first, ...numbers] = p.all("clickable").map((control, at) => ({ control, at })).sort((a, b) => a.control.name - b.control.name);
    await p.click(first.control);
    // Blank squares now stand in the places of the other numbers.
    const squares = (await p.look()).all("clickable").toSpliced(first.at, 0, null);
    for (const { at } of numbers) await p.click(need(squares[at], "a square for each number"));
  },
  async "stock-market"(p) {
    // The price moves ten times a second, so it has to be well under the limit to be still under it at the click.
    const limit = p.asked(/\$(\d+\.\d+)/)[0] - 3;
    for (const end = Date.now() + 9000; Date.now() < end; await p.look()) {
      if (/\$([\d.]+)/.exec(p.text)?.[1] <= limit) return p.push("Buy");
    }
    need(p.text.includes("$"), "the price");
    throw new Unwinnable("The price was never well under the limit.");
  },
};
