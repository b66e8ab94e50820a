# Prints what llama.cpp should be built for, given auto, cpu, cuda or metal. Anything else: nothing.
case $1 in
cpu | cuda | metal)
    echo "$1"
    ;;
auto)
    if [ "$(uname -sm)" = "Darwin arm64" ]; then
        echo metal
    elif ! nvidia-smi -L 2>/dev/null | grep -q '^GPU'; then
        echo cpu
    elif PATH="$PATH:${CUDA_HOME:-/usr/local/cuda}/bin" command -v nvcc >/dev/null; then
        echo cuda
    else
        echo "Warning: an NVIDIA GPU is present but will be unused. Install the CUDA toolkit" \
            "(nvcc), then run make install again." >&2
        echo cpu
    fi
    ;;
esac
