// A relay on the stack that Foundry is built on. It syncs each message to disk and passes it on.
// Usage: node relay.js FOLDER
const { createServer } = require("node:http");
const { ClassicLevel } = require("classic-level");
const { Server } = require("socket.io");

const database = new ClassicLevel(process.argv[2], { valueEncoding: "json" });
const http = createServer();
const io = new Server(http, { transports: ["websocket"] });
let stored = 0;

io.on("connection", (socket) => {
  socket.on("join", (table) => {
    socket.join(table);
    socket.emit("welcome");
  });
  socket.on("command", async (table, command) => {
    const seq = ++stored;
    await database.put(`${table}/${seq}`, command, { sync: true });
    io.to(table).emit("update", { seq, command });
  });
});

http.listen(0, "127.0.0.1", () => console.log(`Serving at http://127.0.0.1:${http.address().port}`));
