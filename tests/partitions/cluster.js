// The database, S3 and three nodes, each on a host of its own.
import { randomBytes } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { Postgres } from "../../bench/cluster/postgres.js";
import { Seaweed } from "../../bench/cluster/seaweed.js";
import { Host } from "./network.js";
import { Node } from "./node.js";

const secret = () => randomBytes(32).toString("hex");

export class Cluster {
  nodes = [];

  /** The nodes start at the same moment on an empty database, as they do in a new installation. */
  async start(bin, dir) {
    const hosts = [];
    for (const name of ["node1", "node2", "node3", "database", "s3"]) hosts.push(await Host.create(name));
    this.postgres = new Postgres(hosts[3], `${dir}/database.log`);
    this.s3 = new Seaweed(hosts[4], `${dir}/s3.log`);
    await Promise.all([this.postgres.create(), this.s3.create()]);

    const shared = { bin, dir, keyFile: `${dir}/key`, token: secret(), postgres: this.postgres, s3: this.s3 };
    await writeFile(shared.keyFile, secret(), { mode: 0o600 });
    this.nodes = hosts.slice(0, 3).map((host) => new Node(host, shared));
    await Promise.all(this.nodes.map((node) => node.start()));
  }

  nodeAt(address) {
    return this.nodes.find((node) => node.host.address === address || node.peerAddress === address);
  }

  others(node) {
    return this.nodes.filter((other) => other !== node);
  }

  /** Gives the rows of `berth cluster status` that have a lease, as that node sees them. */
  async leases(node) {
    return JSON.parse(await node.command("cluster", "status", "--json")).filter(({ leaseMs }) => leaseMs > 0);
  }

  async remove() {
    for (const node of this.nodes) await node.kill();
    for (const server of [this.postgres, this.s3]) {
      await server?.place.kill();
      await server?.remove();
    }
  }
}
