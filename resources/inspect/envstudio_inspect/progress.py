"""Importing this makes Inspect tell us how far it is."""

from inspect_ai.hooks import Hooks, ModelRetry, SampleEnd, TaskStart, hooks

from . import tell


@hooks(name="envstudio", description="Shows the progress in EnvStudio")
class Progress(Hooks):
    async def on_task_start(self, data: TaskStart) -> None:
        dataset = data.spec.dataset
        samples = len(dataset.sample_ids) if dataset.sample_ids else dataset.samples or 0
        tell("task", samples=samples * (data.spec.config.epochs or 1))

    async def on_sample_end(self, data: SampleEnd) -> None:
        tell("sample")

    async def on_model_retry(self, data: ModelRetry) -> None:
        cause = f"HTTP {data.status_code}" if data.status_code else data.exception_type
        tell("activity", text=f"The model's request failed ({cause}). Trying again in {data.wait_time:.0f} s")
