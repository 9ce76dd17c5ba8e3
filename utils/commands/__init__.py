"""The commands of `course`. Each imports its heavy parts only when it runs."""
