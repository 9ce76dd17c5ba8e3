"""Speed, quality and memory, measured beside other trainers. See docs/performance.md."""
