"""The Results page: a heading that follows the run, and a tab for each way into it."""
