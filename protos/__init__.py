"""The gRPC contract `ethogram.v1`: the `.proto`, its generated stubs and a small client."""
