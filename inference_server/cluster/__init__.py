"""The sidecar's engine as Ray Serve replicas, behind the sidecar's own gRPC server.

Only `deployment` and `worker` import Ray.
"""

import os

# When Ray has forgotten its replicas' queue lengths it asks again, and gives the waiting parts to
# whichever answers first. Ours are never full, so it need not forget, nor pass over a slow answer.
# It reads these once, as it is imported.
os.environ.setdefault("RAY_SERVE_QUEUE_LENGTH_CACHE_TIMEOUT_S", "1e9")
os.environ.setdefault("RAY_SERVE_QUEUE_LENGTH_RESPONSE_DEADLINE_S", "1")
