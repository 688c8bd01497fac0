mod discovery;
mod pool;

const PATIENCE: std::time::Duration = std::time::Duration::from_secs(60);
