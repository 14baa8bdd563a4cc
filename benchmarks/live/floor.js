// The floor: a bare Socket.IO broadcast. POST /?size=N sends every client N characters.
const http = require("node:http");
const { Server } = require("socket.io");

const server = http.createServer((request, response) => {
  const size = Number(new URL(request.url, "http://localhost").searchParams.get("size"));
  if (request.method === "POST") io.emit("feed", "x".repeat(size));
  response.writeHead(200, { "content-length": 0 }).end();
});
// The benchmark's clients answer no pings.
const io = new Server(server, { transports: ["websocket"], pingInterval: 3_600_000 });
server.listen({ host: "127.0.0.1", port: Number(process.argv[2]), backlog: 4096 });
