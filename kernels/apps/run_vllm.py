"""Usage: run_vllm.py backend=B model=FOLDER batch=N prompt=N generate=N maxSeconds=S [eager=on|off]"""

import difflib
import os
import random
import re
from pathlib import Path

from reporting import emit, emit_result, read_arguments, sample, skip
from torch_device import choose_device, report_device

# A fixed size: the default of nearly all the GPU's memory would starve the host of an APU.
CACHE_BYTES = 2**31
COPIED_WORDS = 16
MIN_LIKENESS = 0.75


def main() -> None:
    # The engine stays in this process, where its model can be asked for its device. Only the loopback is there.
    os.environ.update(VLLM_ENABLE_V1_MULTIPROCESSING="0", VLLM_HOST_IP="127.0.0.1", GLOO_SOCKET_IFNAME="lo")
    os.environ.update(HF_HUB_OFFLINE="1", VLLM_NO_USAGE_STATS="1")
    from vllm import LLM, SamplingParams
    from vllm.platforms import current_platform

    arguments = read_arguments()
    batch, prompt, generate = (int(arguments[name]) for name in ("batch", "prompt", "generate"))
    if arguments["backend"] == "cpu" and not current_platform.is_cpu():
        skip("unsupported", "This vLLM was built for a GPU, and cannot run on the CPU.")
    choose_device(arguments["backend"])
    engine = LLM(
        model=arguments["model"],
        max_model_len=max(1024, prompt + generate),
        max_num_seqs=batch,
        kv_cache_memory_bytes=CACHE_BYTES,
        gpu_memory_utilization=0.1,
        enable_prefix_caching=False,
        enforce_eager=arguments.get("eager") == "on",
        seed=0,
    )
    report_device(engine.apply_model(lambda model: next(model.parameters()).device)[0])

    # Any working model goes on copying a text that it has been copying for three sentences.
    lines = Path(__file__).with_name("passage.txt").read_text().splitlines()
    cue = "\n".join([*lines, "", *lines[:3]])
    copies = engine.generate([cue] * batch, SamplingParams(temperature=0, max_tokens=32), use_tqdm=False)
    fault = next(filter(None, (check_copy(" ".join(lines[3:]), it.outputs[0].text) for it in copies)), None)

    choose = random.Random(0).randrange
    prompts = [{"prompt_token_ids": [choose(100, 10_000) for _ in range(prompt)]} for _ in range(batch)]
    settings = SamplingParams(temperature=0, max_tokens=generate, ignore_eos=True)
    times, answers = sample(
        lambda: engine.generate(prompts, settings, use_tqdm=False), lambda: None, float(arguments["maxSeconds"])
    )
    tokens = sum(len(answer.outputs[0].token_ids) for answer in answers)
    emit_result({}, {"tokens_per_second": [tokens / taken for taken in times]}, fault)
    emit("done")


def check_copy(expected: str, answer: str) -> str | None:
    wanted, given = (re.findall(r"\w+", text.lower())[:COPIED_WORDS] for text in (expected, answer))
    if difflib.SequenceMatcher(None, wanted, given).ratio() >= MIN_LIKENESS:
        return None
    return f"The model should have gone on copying a text, and wrote: {answer[:120]!r}"


if __name__ == "__main__":
    main()
