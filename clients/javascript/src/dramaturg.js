/**
 * A client for shows that run on Dramaturg, over a WebSocket, for browsers and Node.
 *
 *     const client = await connect("dome");
 *     client.send("Rover", "DIVE", 3);
 *     for await (const command of client) console.log(command.agent, command.words);
 *
 * A client gets each of its commands once and in order, and the show acts on each of its inputs
 * once and in order, however often the link breaks.
 *
 * @module
 */

export { connect } from "./client.js";
export { BacklogError, DisconnectedError, DramaturgError, RefusedError } from "./errors.js";

/** @typedef {import("./client.js").Client} Client */
/** @typedef {import("./client.js").Command} Command */
/** @typedef {import("./client.js").Options} Options */
/** @typedef {import("./poses.js").Pose} Pose */
/** @typedef {import("./poses.js").Poses} Poses */
/** @typedef {import("./values.js").Value} Value */
/** @typedef {import("./values.js").Vector} Vector */
