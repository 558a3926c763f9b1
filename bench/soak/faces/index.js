// Gives each agent one of Berth's faces.
/** @import {World} from "../agent.js" */
/** @import {Face} from "./face.js" */
import { PlainHttp } from "./plain-http.js";
import { RemoteMcp } from "./remote-mcp.js";
import { Shell } from "./shell.js";
import { Stdio } from "./stdio.js";
import { WebDriver } from "./webdriver.js";

/** The principals that call through the HTTP port. Each has a token. */
export const REMOTE_PRINCIPALS = ["laptop", "bridge", "cron", "suite"];

/** @type {((project: string, world: World) => Promise<Face>)[]} */
const FACES = [
  async (project, world) => Stdio.local(project, world),
  async (project, world) => new Shell(project, world),
  async (_, world) => new RemoteMcp(await world.port.cable("laptop")),
  async (_, world) => new PlainHttp(await world.port.cable("cron")),
  async (_, world) => new WebDriver(await world.port.cable("suite")),
  async (_, world) => Stdio.bridge(await world.port.cable("bridge"), world),
  async (project, world) => Stdio.local(project, world),
];

/**
 * @param {number} index of the agent
 * @param {string} project the folder that the face works in, if it is a local one
 * @param {World} world
 */
export const faceFor = (index, project, world) => FACES[index % FACES.length](project, world);
