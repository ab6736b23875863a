"""Makes the ONNX models, at 8 and at 4 bits, that transformers.js runs: `export_onnx.py OUT`."""

import shutil
import sys
import tempfile
from pathlib import Path

from huggingface_hub import hf_hub_download
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
from optimum.exporters.onnx import main_export

GENERATOR = "google/flan-t5-base"
EMBEDDER = "Xenova/all-MiniLM-L6-v2"
TEXT_FILES = ["config.json", "tokenizer_config.json", "tokenizer.json"]


def quantize_to_four_bits(source: Path, target: Path) -> None:
    """Accuracy level 4 lets a kernel round its input to bytes, which is the fastest way."""
    quantizer = MatMulNBitsQuantizer(
        str(source), block_size=32, is_symmetric=True, accuracy_level=4
    )
    quantizer.process()
    quantizer.model.save_model_to_file(str(target))


def export_generator(out: Path) -> None:
    (out / "onnx").mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        task = "text2text-generation-with-past"
        main_export(GENERATOR, output=folder, task=task, opset=17, do_validation=False)
        for name in ("encoder_model", "decoder_model_merged"):
            quantize_dynamic(
                Path(folder) / f"{name}.onnx",
                out / "onnx" / f"{name}_quantized.onnx",
                weight_type=QuantType.QInt8,
                per_channel=True,
                reduce_range=True,
                extra_options={"EnableSubgraph": True},
            )
            quantize_to_four_bits(Path(folder) / f"{name}.onnx", out / "onnx" / f"{name}_q4.onnx")
        for name in ["generation_config.json", *TEXT_FILES]:
            shutil.copy(Path(folder) / name, out)


def main() -> None:
    out = Path(sys.argv[1])
    embedder = out / "all-MiniLM-L6-v2"
    for name in [*TEXT_FILES, "onnx/model_quantized.onnx"]:
        hf_hub_download(EMBEDDER, name, local_dir=embedder)
    unquantized = Path(hf_hub_download(EMBEDDER, "onnx/model.onnx"))
    quantize_to_four_bits(unquantized, embedder / "onnx" / "model_q4.onnx")
    export_generator(out / "flan-t5-base")


if __name__ == "__main__":
    main()
