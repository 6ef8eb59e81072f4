// The one load client for all three servers. It speaks websocket frames on raw sockets and reads
// only their first bytes, so that it is not itself the limit.
//
// It reads JSON lines. The first is {dialect, port, tables}, answered once everyone has joined.
// Each later one is {tables, seconds, pause}: play on the first so many tables, one command in
// flight on each, and answer with the timings. A command is timed until its sixth update.
// SIGUSR2 ends the play early.
const { randomBytes } = require("node:crypto");
const { connect } = require("node:net");
const { createInterface } = require("node:readline");

const PLAYERS = 4; // seats 0 to 3; the other two only watch
const RUN = randomBytes(4).toString("hex");

let playEnds = 0;
process.on("SIGUSR2", () => {
  playEnds = 0;
});

const socketIo = (namespace) => ({
  path: "/socket.io/?EIO=4&transport=websocket",
  opened() {},
  housekeeping(client, start, join) {
    if (start === "2") client.send("3");
    else if (start.startsWith("0")) client.send(`40${namespace}`);
    else if (start.startsWith("40")) client.send(`42${namespace}${JSON.stringify(join)}`);
  },
});

const DIALECTS = {
  holotable: {
    path: "/ws",
    welcome: '{"type":"welcome"',
    update: '{"type":"update"',
    refusal: '{"type":"refused"',
    join: (table, seat) => ({
      type: "hello",
      protocol: 1,
      table: table.id,
      token: table.tokens[seat],
    }),
    opened: (client, join) => client.send(JSON.stringify(join)),
    housekeeping() {},
    command: (table, seat, n) =>
      JSON.stringify({ type: "command", id: `${RUN}-${n}`, command: table.commands[seat] }),
  },
  relay: {
    ...socketIo(""),
    welcome: '42["welcome"',
    update: '42["update"',
    join: (table) => ["join", table.id],
    command: (table, seat) => `42${JSON.stringify(["command", table.id, table.commands[seat]])}`,
  },
  boardgame: {
    ...socketIo("/game,"),
    welcome: '42/game,["sync"',
    update: '42/game,["update"',
    join: (table, seat) => ["sync", table.id, seat < PLAYERS ? `${seat}` : null, null, PLAYERS],
    command(table, seat, n) {
      const move = { type: "MAKE_MOVE", payload: { type: "usePower", playerID: `${seat}` } };
      return `42/game,${JSON.stringify(["update", move, n, table.id, `${seat}`])}`;
    },
  },
};

class Client {
  constructor(port, dialect, join, onUpdate) {
    Object.assign(this, { dialect, join, onUpdate, open: false, unread: Buffer.alloc(0) });
    this.welcomed = new Promise((resolve) => {
      this.onWelcome = resolve;
    });
    this.socket = connect({ port, host: "127.0.0.1", noDelay: true });
    this.socket.on("data", (data) => this.receive(data));
    this.socket.on("close", () => fail("The server closed a connection."));
    this.socket.write(
      `GET ${dialect.path} HTTP/1.1\r\nHost: 127.0.0.1:${port}\r\nUpgrade: websocket\r\n` +
        "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n" +
        `Sec-WebSocket-Key: ${randomBytes(16).toString("base64")}\r\n\r\n`,
    );
  }

  send(text, opcode = 1) {
    const body = Buffer.from(text);
    const size = body.length < 126 ? [0x80 | body.length] : [0xfe, body.length >> 8, body.length];
    const mask = [0, 0, 0, 0];
    this.socket.write(Buffer.concat([Buffer.from([0x80 | opcode, ...size, ...mask]), body]));
  }

  receive(chunk) {
    let data = this.unread.length ? Buffer.concat([this.unread, chunk]) : chunk;
    if (!this.open && data.includes("\r\n\r\n")) {
      data = data.subarray(data.indexOf("\r\n\r\n") + 4);
      this.open = true;
      this.dialect.opened(this, this.join);
    }
    while (this.open && data.length >= 2) {
      const start = { 126: 4, 127: 10 }[data[1]] ?? 2;
      if (data.length < start) break;
      const size = start === 2 ? data[1] : data.readUIntBE(start === 4 ? 2 : 6, start === 4 ? 2 : 4);
      if (data.length < start + size) break;
      this.frame(data[0] & 0x0f, data.subarray(start, start + size));
      data = data.subarray(start + size);
    }
    this.unread = data;
  }

  frame(opcode, body) {
    const { dialect } = this;
    const start = body.toString("latin1", 0, 24);
    if (opcode === 9) this.send(body, 10);
    else if (start.startsWith(dialect.update)) this.onUpdate();
    else if (start.startsWith(dialect.welcome)) this.onWelcome(body.length);
    else if (dialect.refusal && start.startsWith(dialect.refusal)) fail(body.toString());
    else dialect.housekeeping(this, start, this.join);
  }
}

class Table {
  constructor(port, dialect, table) {
    Object.assign(this, { dialect, table, sent: 0, waiting: 0 });
    const heard = () => --this.waiting || this.onDone();
    this.clients = table.tokens.map(
      (_, seat) => new Client(port, dialect, dialect.join(table, seat), heard),
    );
  }

  async play(pause, times) {
    if (pause) await sleep(Math.random() * pause);
    while (performance.now() < playEnds) {
      const seat = this.sent % PLAYERS;
      const began = performance.now();
      await new Promise((resolve) => {
        this.onDone = resolve;
        this.waiting = this.clients.length;
        this.clients[seat].send(this.dialect.command(this.table, seat, this.sent++));
      });
      times.push(performance.now() - began);
      if (pause) await sleep(pause);
    }
  }
}

const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

function fail(cause) {
  console.error(cause);
  process.exit(1);
}

async function main() {
  const orders = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
  const setup = JSON.parse((await orders.next()).value);
  const tables = [];
  let welcomes = [];
  for (const each of setup.tables) {
    tables.push(new Table(setup.port, DIALECTS[setup.dialect], each));
    welcomes = await Promise.all(tables.at(-1).clients.map((client) => client.welcomed));
  }
  console.log(JSON.stringify({ welcome_bytes: welcomes[0] }));

  for await (const line of orders) {
    const { tables: count, seconds, pause } = JSON.parse(line);
    const began = performance.now();
    playEnds = began + seconds * 1000;
    const times = [];
    const watchdog = setTimeout(() => fail("An update never came."), (seconds + 60) * 1000);
    const playing = tables.slice(0, count);
    await Promise.all(playing.map((each) => each.play(pause, times)));
    clearTimeout(watchdog);
    console.log(JSON.stringify({ seconds: (performance.now() - began) / 1000, times }));
  }
  process.exit(0);
}

main();
