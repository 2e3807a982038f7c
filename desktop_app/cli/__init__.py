"""The `nextdx` command. Each subcommand has a module with a `run`, imported only when it is called."""
