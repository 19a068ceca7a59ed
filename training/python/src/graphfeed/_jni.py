"""The few calls of the Java Native Interface that the package needs, through ctypes."""

import ctypes
import os
from collections.abc import Callable, Mapping
from ctypes import c_char_p, c_int, c_int64, c_void_p
from pathlib import Path
from typing import Any

from graphfeed._errors import GraphFeedError

Reference = int
"""A handle of a Java object, class or method."""

_VERSION = 0x000A0000

# Each function's place in its table, as in jni.h, then its result and its further arguments.
_VM_FUNCTIONS = {
    "DetachCurrentThread": (5, c_int),
    "AttachCurrentThreadAsDaemon": (7, c_int, c_void_p, c_void_p),
}
_FUNCTIONS = {
    "FindClass": (6, c_void_p, c_char_p),
    "ExceptionDescribe": (16, None),
    "NewGlobalRef": (21, c_void_p, c_void_p),
    "DeleteLocalRef": (23, None, c_void_p),
    "NewObjectA": (30, c_void_p, c_void_p, c_void_p, c_void_p),
    "GetMethodID": (33, c_void_p, c_void_p, c_char_p, c_char_p),
    "CallObjectMethodA": (36, c_void_p, c_void_p, c_void_p, c_void_p),
    "GetStaticMethodID": (113, c_void_p, c_void_p, c_char_p, c_char_p),
    "CallStaticObjectMethodA": (116, c_void_p, c_void_p, c_void_p, c_void_p),
    "NewStringUTF": (167, c_void_p, c_char_p),
    "GetArrayLength": (171, c_int, c_void_p),
    "NewObjectArray": (172, c_void_p, c_int, c_void_p, c_void_p),
    "SetObjectArrayElement": (174, None, c_void_p, c_int, c_void_p),
    "NewByteArray": (176, c_void_p, c_int),
    "GetByteArrayRegion": (200, None, c_void_p, c_int, c_int, c_void_p),
    "SetByteArrayRegion": (208, None, c_void_p, c_int, c_int, c_char_p),
    "RegisterNatives": (215, c_int, c_void_p, c_void_p, c_int),
}

_NATIVE_SIGNATURE = b"(IJ)J"
_Native = ctypes.CFUNCTYPE(c_int64, c_void_p, c_void_p, c_int, c_int64)
# The JVM calls these for as long as the process lasts.
_registered: list[object] = []


class _Option(ctypes.Structure):
    _fields_ = (("text", c_char_p), ("extra", c_void_p))


class _InitArguments(ctypes.Structure):
    _fields_ = (
        ("version", c_int),
        ("count", c_int),
        ("options", ctypes.POINTER(_Option)),
        ("ignore_unrecognized", ctypes.c_ubyte),
    )


class _NativeMethod(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("signature", c_char_p), ("function", _Native))


def _bind(interface: int, functions: Mapping[str, tuple[Any, ...]]) -> dict[str, Any]:
    table = ctypes.cast(interface, ctypes.POINTER(ctypes.POINTER(c_void_p)))[0]
    # Only calls that run Java let go of the GIL, since getting it back can take milliseconds.
    return {
        name: (ctypes.CFUNCTYPE if name.startswith("Call") else ctypes.PYFUNCTYPE)(
            result, c_void_p, *arguments
        )(table[place])
        for name, (place, result, *arguments) in functions.items()
    }


def running_vm() -> int | None:
    """The JVM that another library has started in this process. There can be only one."""
    try:
        library = ctypes.CDLL("libjvm.so", os.RTLD_NOLOAD)
    except OSError:
        return None
    vm, count = c_void_p(), c_int()
    library.JNI_GetCreatedJavaVMs(ctypes.byref(vm), 1, ctypes.byref(count))
    return vm.value if count.value else None


def create_vm(path: Path, options: list[str]) -> int:
    try:
        library = ctypes.CDLL(str(path), os.RTLD_GLOBAL)
    except OSError as failure:
        raise GraphFeedError(f"cannot load the JVM into this process: {failure}") from None
    listed = (_Option * len(options))(*(_Option(os.fsencode(option)) for option in options))
    arguments = _InitArguments(_VERSION, len(options), listed, False)
    vm, env = c_void_p(), c_void_p()
    status = library.JNI_CreateJavaVM(ctypes.byref(vm), ctypes.byref(env), ctypes.byref(arguments))
    if status != 0 or vm.value is None:
        raise GraphFeedError(f"the JVM did not start, with JNI's status {status}; see stderr")
    return vm.value


class Env:
    """The calling thread's attachment to the JVM. No other thread may use it."""

    def __init__(self, vm: int) -> None:
        self._vm = vm
        self._vm_functions = _bind(vm, _VM_FUNCTIONS)
        env = c_void_p()
        self._vm_functions["AttachCurrentThreadAsDaemon"](vm, ctypes.byref(env), None)
        if env.value is None:
            raise GraphFeedError("the JVM cannot take another thread")
        self._env = env.value
        self._functions = _bind(self._env, _FUNCTIONS)

    def detach(self) -> None:
        self._vm_functions["DetachCurrentThread"](self._vm)

    def _run(self, name: str, *arguments: object) -> Any:
        return self._functions[name](self._env, *arguments)

    def _get(self, name: str, *arguments: object) -> Reference:
        result: Reference | None = self._run(name, *arguments)
        if result is None:
            self._run("ExceptionDescribe")
            raise GraphFeedError(f"the JVM failed in {name}, and its reason is on stderr")
        return result

    def _invoke(self, name: str, target: Reference, method: Reference, *values: int) -> Reference:
        return self._get(name, target, method, (c_void_p * len(values))(*values))

    def class_loader(self, jars: list[Path]) -> Reference:
        """One that sees only these jars and folders, and the JDK."""
        url = self._get("FindClass", b"java/net/URL")
        new_url = self._get("GetMethodID", url, b"<init>", b"(Ljava/lang/String;)V")
        urls = self._get("NewObjectArray", len(jars), url, None)
        for place, jar in enumerate(jars):
            # Java takes a URL for a folder only if it ends with a slash.
            uri = jar.absolute().as_uri() + ("/" if jar.is_dir() else "")
            text = self._get("NewStringUTF", uri.encode())
            element = self._invoke("NewObjectA", url, new_url, text)
            self._run("SetObjectArrayElement", urls, place, element)
            self._run("DeleteLocalRef", text)
            self._run("DeleteLocalRef", element)
        kind = self._get("FindClass", b"java/net/URLClassLoader")
        platform = self.static_method(kind, "getPlatformClassLoader", "()Ljava/lang/ClassLoader;")
        parent = self._invoke("CallStaticObjectMethodA", kind, platform)
        signature = b"([Ljava/net/URL;Ljava/lang/ClassLoader;)V"
        constructor = self._get("GetMethodID", kind, b"<init>", signature)
        return self._invoke("NewObjectA", kind, constructor, urls, parent)

    def load_class(self, loader: Reference, name: str) -> Reference:
        """The result holds on every thread."""
        kind = self._get("FindClass", b"java/lang/ClassLoader")
        load = self._get(
            "GetMethodID", kind, b"loadClass", b"(Ljava/lang/String;)Ljava/lang/Class;"
        )
        text = self._get("NewStringUTF", name.encode())
        return self._get("NewGlobalRef", self._invoke("CallObjectMethodA", loader, load, text))

    def static_method(self, owner: Reference, name: str, signature: str) -> Reference:
        return self._get("GetStaticMethodID", owner, name.encode(), signature.encode())

    def register(self, owner: Reference, name: str, function: Callable[[int, int], int]) -> None:
        """Implements ``static native long name(int, long)``. The function must not raise."""
        native = _Native(lambda env, kind, first, second: function(first, second))
        method = _NativeMethod(name.encode(), _NATIVE_SIGNATURE, native)
        _registered.append(native)
        if self._run("RegisterNatives", owner, ctypes.byref(method), 1) != 0:
            self._run("ExceptionDescribe")
            raise GraphFeedError(f"graphfeed's jar has no method {name}; reinstall the package")

    def exchange(self, owner: Reference, method: Reference, request: bytes) -> bytes:
        """Calls a static method that takes and gives a ``byte[]``."""
        sent = self._get("NewByteArray", len(request))
        self._run("SetByteArrayRegion", sent, 0, len(request), request)
        try:
            received = self._invoke("CallStaticObjectMethodA", owner, method, sent)
        finally:
            self._run("DeleteLocalRef", sent)
        reply = bytearray(self._run("GetArrayLength", received))
        start = ctypes.byref(ctypes.c_char.from_buffer(reply))
        self._run("GetByteArrayRegion", received, 0, len(reply), start)
        self._run("DeleteLocalRef", received)
        return bytes(reply)
