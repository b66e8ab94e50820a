"""The sidecar's engine as Ray Serve replicas, behind the sidecar's own gRPC server.

Only `deployment` and `worker` import Ray.
"""
