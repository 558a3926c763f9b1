/** Gives one solver to several tasks. */
export const each = (tasks, solver) => Object.fromEntries(tasks.map((task) => [task, solver]));

/** The place, from 0, that `3rd` names. */
export const place = (ordinal) => parseInt(ordinal) - 1;

/** The first item with the lowest score. */
export const least = (items, score) => items.toSorted((a, b) => score(a) - score(b))[0];
