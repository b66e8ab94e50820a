"""Processes that are forked from one server, which has done the imports.

A process has only one such server, so all that want one must agree on what it imports.
"""

import multiprocessing

FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(["tests.support.warm"])
