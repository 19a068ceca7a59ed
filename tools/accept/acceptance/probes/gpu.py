"""What the driver says of the first GPU."""

import ctypes

# Values of CUdevice_attribute.
_MULTIPROCESSORS, _CAPABILITY_MAJOR, _CAPABILITY_MINOR = 16, 75, 76


def main() -> dict[str, object]:
    driver = ctypes.CDLL("libcuda.so.1")

    def call(function: str, *arguments: object) -> None:
        if error := getattr(driver, function)(*arguments):
            raise RuntimeError(f"{function} gave the CUDA error {error}")

    def integer(function: str, *arguments: int) -> int:
        answer = ctypes.c_int()
        call(function, ctypes.byref(answer), *arguments)
        return answer.value

    call("cuInit", 0)
    device = integer("cuDeviceGet", 0)
    name, size = ctypes.create_string_buffer(256), ctypes.c_size_t()
    call("cuDeviceGetName", name, len(name), device)
    call("cuDeviceTotalMem_v2", ctypes.byref(size), device)
    multiprocessors, major, minor = (
        integer("cuDeviceGetAttribute", attribute, device)
        for attribute in (_MULTIPROCESSORS, _CAPABILITY_MAJOR, _CAPABILITY_MINOR)
    )
    version = integer("cuDriverGetVersion")
    return {
        "name": name.value.decode(),
        "bytes": size.value,
        "multiprocessors": multiprocessors,
        "capability": f"{major}.{minor}",
        "cuda": f"{version // 1000}.{version % 1000 // 10}",
    }
