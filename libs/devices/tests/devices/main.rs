mod board;
mod check;
mod codecs;
mod fuzz;
mod rig;
mod sensing;
mod wanted;
