#!/bin/sh
# Runs a command in a new network namespace that has only loopback, and ends whatever it leaves
# running there. Where no namespace can be made, says so and runs nothing.
name="ethogram-$$"
if ! refusal=$(ip netns add "$name" 2>&1); then
    echo "Skipped: this needs a network namespace, so Linux, iproute2 and root. $refusal"
    exit 0
fi
trap 'ip netns pids "$name" | xargs -r kill -KILL 2>/dev/null; ip netns delete "$name"' EXIT
trap 'exit 130' HUP INT TERM
if ! refusal=$(ip -netns "$name" link set lo up 2>&1); then
    echo "Skipped: a network namespace can be made here, but not entered. $refusal"
    exit 0
fi
ip netns exec "$name" "$@"
