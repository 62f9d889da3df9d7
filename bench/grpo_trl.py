"""Times TRL's GRPOTrainer on the work in the JSON argument, and prints the time of its fastest step."""

import json
import resource
import sys
import tempfile
import time

import torch
from datasets import Dataset
from peft import LoraConfig
from transformers import AutoModelForCausalLM, TrainerCallback
from trl import GRPOConfig, GRPOTrainer

work = json.loads(sys.argv[1])
torch.set_num_threads(work["threads"])
times = []


class Timer(TrainerCallback):
    def on_step_begin(self, *_, **__):
        self.started, self.used = time.perf_counter(), time.process_time()

    def on_step_end(self, *_, **__):
        if torch.cuda.is_available():
            torch.cuda.synchronize()
        times.append({"seconds": time.perf_counter() - self.started, "cpuSeconds": time.process_time() - self.used})


def by_place(completions, **_):
    return [float(i % 2) for i in range(len(completions))]


model = AutoModelForCausalLM.from_pretrained(work["folder"], dtype=torch.float32)
layers = model.config.num_hidden_layers
with tempfile.TemporaryDirectory() as output:
    settings = GRPOConfig(
        output_dir=output,
        max_steps=work["steps"],
        per_device_train_batch_size=len(work["prompts"]) * work["groupSize"],
        num_generations=work["groupSize"],
        max_completion_length=work["tokens"],
        generation_kwargs={"min_new_tokens": work["tokens"]},
        beta=work["kl"],
        # Both of these default to on, and are slower on a CPU.
        bf16=work["gpu"],
        gradient_checkpointing=False,
        use_cpu=not work["gpu"],
        report_to="none",
        save_strategy="no",
        disable_tqdm=True,
    )
    lora = LoraConfig(
        r=work["loraRank"],
        lora_alpha=work["loraAlpha"],
        target_modules=[f"{name}_proj" for name in ("q", "k", "v", "o", "gate", "up", "down")],
        layers_to_transform=list(range(layers - work["trainedBlocks"], layers)),
    )
    rows = [{"prompt": [{"role": "user", "content": prompt}]} for prompt in work["prompts"]]
    GRPOTrainer(model, by_place, settings, Dataset.from_list(rows), peft_config=lora, callbacks=[Timer()]).train()

kilobytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
fastest = min(times, key=lambda step: step["seconds"])
print(json.dumps({"step": fastest, "device": model.device.type, "bytes": kilobytes * (1 if sys.platform == "darwin" else 1024)}))
