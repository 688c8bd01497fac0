mod read;
mod search;
mod verify;
