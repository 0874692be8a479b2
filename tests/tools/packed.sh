#!/usr/bin/env bash
# Packs gpu-check, moves the folder, and runs it with an empty environment.
#
# usage: packed.sh SOURCE DEVICE [NAME=VALUE...]
set -euxo pipefail
source=$1 device=$2
shift 2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

"$source/run" gpu-check --pack first
echo mine >first/notes
"$source/run" gpu-check --pack first "$source/build/pack/bin"
[[ $(<first/notes) == mine ]]
folder="it's moved"
mv first "$folder"
(($(du -sm "$folder" | cut -f 1) <= 48))

# Nothing but the C library comes from this machine.
for program in "$folder"/bin/*; do LD_LIBRARY_PATH="$folder/lib:$folder/lib/runtime" ldd "$program"; done >libraries
if grep '=>' libraries | grep -vF "$folder/lib" | grep -vE 'lib(c|m|mvec|dl|rt|pthread)\.so'; then false; fi

if [[ $device == opencl:* ]]; then
    # As in NVIDIA's containers: the driver is there, and no file names it. PoCL plays its part.
    mkdir no-vendors driver
    pocl=$(PATH=$PATH:/sbin ldconfig -p | sed -n 's/^\s*libpocl\.so\.[0-9].* => //p' | tail -n 1)
    ln -s "$pocl" driver/libnvidia-opencl.so.1
    ln -s "$(dirname "$pocl")/pocl" driver/pocl  # it loads its devices from beside itself
    env -i "OPENCL_VENDOR_PATH=$work/no-vendors" "LD_LIBRARY_PATH=$work/driver" \
        "$folder/gpu-check" --device "$device" --steps job --output without-icd
fi

env -i "$@" "$folder/gpu-check" --device "$device" --minutes 40 --steps job,quick,headline,benchmarks --output results ||
    { cat results/report.md && false; }
for step in job quick headline benchmarks; do grep -F "| $device: $step | passed" results/report.md; done
for line in 'forward: engine ' 'forward: right' 'inverse: engine ' 'inverse: right'; do
    grep "^$line" results/report.md
done
grep "^| gpu/headline/c64 middle axis, inverse | $device | .*raw VkFFT: " results/report.md
# Only a real middle axis is beyond a raw engine.
if grep '; without raw' results/report.md | grep -v 'f32 middle axis.*without raw VkFFT: its real axis'; then false; fi
