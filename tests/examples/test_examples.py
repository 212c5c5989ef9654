"""Each example, on data made here, against OpenCV or NumPy."""

import os
import struct
import subprocess
from pathlib import Path

import cv2
import numpy as np

ROOT = Path(__file__).parents[2]
EXAMPLES = Path(os.environ.get("CLPRIM_EXAMPLES", ROOT / "build/examples"))
RANDOM = np.random.default_rng(8)


def run(*command, text="", status=0, **environment):
    result = subprocess.run(
        [str(word) for word in command],
        input=text,
        env={**os.environ, **environment},
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert result.returncode == status, result.stderr
    return result.stdout if status == 0 else result.stderr


def window_mean(image, side):
    def window_sum(values):
        return cv2.boxFilter(
            values, -1, (side, side), normalize=False, borderType=cv2.BORDER_CONSTANT
        )

    return window_sum(image.astype(float)) / window_sum(np.ones(image.shape))


def test_blur_and_sharpen(tmp_path):
    photo = cv2.resize(RANDOM.integers(0, 256, (19, 23, 3), np.uint8), (203, 151))
    paths = [tmp_path / name for name in ("photo.png", "blurred.png", "sharp.png")]
    cv2.imwrite(paths[0], photo)
    run(EXAMPLES / "blur_and_sharpen", paths[0], 4, *paths[1:])
    smooth = window_mean(window_mean(window_mean(photo, 9), 9), 9)
    for path, expected in zip(paths[1:], (smooth, 2.0 * photo - smooth), strict=True):
        assert np.abs(cv2.imread(path) - expected.clip(0, 255)).max() < 0.501
    missing = run(EXAMPLES / "blur_and_sharpen", "absent.png", 4, *paths[1:], status=1)
    assert "cannot read absent.png" in missing


def test_threshold(tmp_path):
    ink = np.zeros((180, 500), np.uint8)
    for line in range(1, 6):
        cv2.putText(ink, "The quick brown fox jumps over the dog", (5, 32 * line), 0, 0.7, 255, 2)
    ink = ink > 127
    # The lit side's ink is brighter than the dark side's paper, so no one level would do.
    light = np.linspace(60, 250, 500)
    page = (np.where(ink, 0.4, 1) * light + RANDOM.normal(0, 1, ink.shape)).clip(0, 255)
    assert page[ink].max() > page[~ink].min()
    cv2.imwrite(tmp_path / "page.png", page.astype(np.uint8))
    run(EXAMPLES / "threshold", tmp_path / "page.png", tmp_path / "out.png")
    found = cv2.imread(tmp_path / "out.png", cv2.IMREAD_GRAYSCALE)
    np.testing.assert_array_equal(found, np.where(ink, 0, 255))


def test_opencv_region(tmp_path):
    image = RANDOM.integers(0, 256, (211, 333), np.uint8)
    cv2.imwrite(tmp_path / "image.png", image)
    command = (EXAMPLES / "opencv_region", tmp_path / "image.png", 13, 7, 301, 190)
    printed = run(*command, OPENCV_OPENCL_DEVICE=os.environ.get("OPENCV_OPENCL_DEVICE", ":ALL:"))
    halves = np.split(image[7:197, 13:314], [95])
    means = [quarter.mean() for half in halves for quarter in np.split(half, [150], axis=1)]
    np.testing.assert_allclose(np.array(printed.split(), float), means, rtol=0, atol=1e-4)


def q8_0(rows, columns):
    """A random matrix: ggml's type id, its bytes and its values."""
    blocks = np.zeros((rows, columns // 32), [("scale", "<f2"), ("levels", "i1", 32)])
    blocks["scale"] = RANDOM.uniform(0.0005, 0.002, blocks.shape)
    blocks["levels"] = RANDOM.integers(-127, 128, blocks["levels"].shape)
    values = blocks["scale"].astype(float)[..., None] * blocks["levels"]
    return 8, blocks.tobytes(), values.reshape(rows, columns)


def write_llama(path, epsilon, tensors):
    def text(value):
        return struct.pack("<Q", len(value)) + value.encode()

    def aligned(data):
        return data + bytes(-len(data) % 32)

    head = b"GGUF" + struct.pack("<IQQ", 3, len(tensors), 2)
    head += text("general.architecture") + struct.pack("<I", 8) + text("llama")
    head += text("llama.attention.layer_norm_rms_epsilon") + struct.pack("<If", 6, epsilon)
    body = b""
    for name, (type_id, data, values) in tensors.items():
        fields = (values.ndim, *values.shape[::-1], type_id, len(body))
        head += text(f"blk.3.ffn_{name}.weight") + struct.pack(f"<I{values.ndim}QIQ", *fields)
        body += aligned(data)
    path.write_bytes(aligned(head) + body)


def test_feed_forward(tmp_path):
    gain = RANDOM.uniform(0.5, 1.5, 192).astype(np.float32)
    matrices = {"gate": q8_0(544, 192), "up": q8_0(544, 192), "down": q8_0(192, 544)}
    write_llama(tmp_path / "model.gguf", 0.25, {"norm": (0, gain.tobytes(), gain), **matrices})
    x = RANDOM.normal(0, 2, 192)
    printed = run(EXAMPLES / "feed_forward", tmp_path / "model.gguf", 3, text=" ".join(map(str, x)))

    gate, up, down = (values for _, _, values in matrices.values())
    normal = x * gain / np.sqrt(np.mean(x**2) + 0.25)
    change = down @ (gate @ normal / (1 + np.exp(-gate @ normal)) * (up @ normal))
    error = np.array(printed.split(), float) - x - change
    # Three products of 2e-4 each.
    assert np.linalg.norm(error) < 6e-4 * np.linalg.norm(change)


def test_ranks():
    printed = run(
        *(os.environ.get("MPIEXEC", "mpirun"), "-n", 3, EXAMPLES / "ranks"),
        *(ROOT / "tests/data/ggml/weights.gguf", "q4_k"),
        # Open MPI on one machine: as root, with more ranks than cores, and over shared memory.
        OMPI_ALLOW_RUN_AS_ROOT="1",
        OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
        OMPI_MCA_rmaps_base_oversubscribe="1",
        PRTE_MCA_rmaps_default_mapping_policy=":oversubscribe",
        OMPI_MCA_plm_rsh_agent="false",
        OMPI_MCA_pml="ob1",
        OMPI_MCA_btl="self,vader",
    )
    names = ("scan", "table", "matvec")
    assert printed.splitlines() == [f"{name} on 3 ranks matches one device" for name in names]
