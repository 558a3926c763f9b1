import "./style.css";
import { Command } from "cmdk";
import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { CITIES, matches, PEOPLE } from "../shared.js";

const items = (labels, onSelect) => labels.map((it) => <Command.Item key={it} onSelect={() => onSelect(it)}>{it}</Command.Item>);

function Palette() {
  const [isOpen, setOpen] = useState(false);
  const [isAssigning, setAssigning] = useState(false);
  const [search, setSearch] = useState("");
  useEffect(() => {
    function open(event) {
      if (event.key !== "k" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      setOpen(true);
    }
    document.addEventListener("keydown", open);
    return () => document.removeEventListener("keydown", open);
  }, []);
  function run(command) {
    const isStep = command === "Assign to…";
    setSearch("");
    setAssigning(isStep);
    setOpen(isStep);
    if (!isStep) report({ ran: isAssigning ? `Assign to ${command}` : command });
  }
  const commands = (
    <>
      <Command.Group heading="Issue">{items(["Assign to…", "Copy link", "Archive issue"], run)}</Command.Group>
      <Command.Group heading="Navigation">{items(["Go to inbox", "Go to projects", "Go to billing", "Go to settings"], run)}</Command.Group>
    </>
  );
  return (
    <>
      <h1>Login fails on Safari</h1>
      <button onClick={() => setOpen(true)}>Commands</button> or press <kbd>Ctrl+K</kbd>
      <Command.Dialog open={isOpen} onOpenChange={setOpen} label="Command menu">
        <Command.Input value={search} onValueChange={setSearch} placeholder="Type a command" />
        <Command.List>
          <Command.Empty>No results found.</Command.Empty>
          {isAssigning ? items(PEOPLE, run) : commands}
        </Command.List>
      </Command.Dialog>
    </>
  );
}

const Zones = () => (
  <Command label="Time zone">
    <Command.Input placeholder="Search time zones" />
    <Command.List>{items(CITIES, (zone) => report({ zone }))}</Command.List>
  </Command>
);

const ARTICLES = ["Change your password", "Download an invoice", "Invite a colleague", "Pay an invoice by card", "Close your account"];

function Help() {
  const [search, setSearch] = useState("");
  const [found, setFound] = useState([]);
  useEffect(() => {
    if (!search) return setFound([]);
    let isCurrent = true;
    setFound(null);
    fetch("/slow").then(() => isCurrent && setFound(ARTICLES.filter((it) => matches(it, search))));
    return () => (isCurrent = false);
  }, [search]);
  return (
    <Command label="Search help" shouldFilter={false}>
      <Command.Input value={search} onValueChange={setSearch} placeholder="Search help" />
      <Command.List>{found ? items(found, (article) => report({ article })) : <Command.Loading>Searching…</Command.Loading>}</Command.List>
    </Command>
  );
}

const Page = { palette: Palette, zones: Zones, help: Help }[location.search.slice(1)];
createRoot(document.getElementById("app")).render(<Page />);
