/** The base of this module's errors. */
export class DramaturgError extends Error {
  name = "DramaturgError";
}

/** The show will not take an input, or this client. Trying again will not help. */
export class RefusedError extends DramaturgError {
  name = "RefusedError";
}

/** The show was not reached in time, or the client's time with it is over. */
export class DisconnectedError extends DramaturgError {
  name = "DisconnectedError";
}

/** Too many inputs are waiting for the show to acknowledge them. This one was not taken. */
export class BacklogError extends DramaturgError {
  name = "BacklogError";
}
