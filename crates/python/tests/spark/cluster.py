"""A standalone Spark cluster on loopback: a master, a worker, and two executor processes."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import concepta
import psutil
import pyspark
from pyspark.sql import SparkSession

HOST = "127.0.0.1"
EXECUTORS = 2
# For processes that live briefly, on few cores.
QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData"
# The group ends when its input closes, so it cannot outlive even a parent that is killed.
LEASH = '"$@" </dev/null & cat >/dev/null; kill -KILL 0'


@dataclass(frozen=True)
class Cluster:
    spark: SparkSession
    worker: psutil.Process

    def executors(self) -> list[psutil.Process]:
        """The executors' JVMs that are running now."""
        found = []
        for process in self.worker.children(recursive=True):
            try:
                if any(word.endswith("CoarseGrainedExecutorBackend") for word in process.cmdline()):
                    found.append(process)
            except psutil.NoSuchProcess:
                continue
        return found

    def wait_for_executors(self) -> None:
        """Returns once all executors have registered with the driver."""
        tracker = self.spark.sparkContext._jsc.sc().statusTracker()
        # The driver is listed too.
        wait_until(lambda: len(tracker.getExecutorInfos()) > EXECUTORS, "the executors")


def wait_until(ready: Callable[[], object], what: str, seconds: float = 120) -> None:
    deadline = time.monotonic() + seconds
    while not ready():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(0.02)


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return probe.getsockname()[1]


@contextmanager
def _daemon(name: str, arguments: list[str], log: Path, ready: str) -> Iterator[psutil.Process]:
    launcher = Path(pyspark.__file__).parent / "bin" / "spark-class"
    # Spark cannot start a master or a worker without its page, so that is on loopback too.
    command = [launcher, f"org.apache.spark.deploy.{name}", "--host", HOST, "--webui-port", "0"]
    with (
        log.open("w") as output,
        subprocess.Popen(
            ["sh", "-c", LEASH, "sh", *command, *arguments],
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            start_new_session=True,
        ) as process,
    ):
        wait_until(lambda: ready in log.read_text(), f"{ready!r} in {log}")
        yield psutil.Process(process.pid)


@contextmanager
def standalone(
    directory: Path, settings: dict[str, str] | None = None, jvm: str = QUICK_JVM
) -> Iterator[Cluster]:
    """Runs a cluster and a session, with their logs and files in `directory`."""
    port = _free_port()
    master = f"spark://{HOST}:{port}"
    environment = {
        "SPARK_HOME": str(Path(pyspark.__file__).parent),
        "SPARK_LOCAL_IP": HOST,
        "SPARK_LOCAL_HOSTNAME": HOST,
        "SPARK_LOCAL_DIRS": str(directory / "local"),
        "SPARK_DAEMON_MEMORY": "256m",
        "SPARK_DAEMON_JAVA_OPTS": (
            f"{QUICK_JVM} -Dspark.master.rest.enabled=false -Dspark.ui.killEnabled=false"
        ),
        "PYSPARK_PYTHON": sys.executable,
        "PYTHONPATH": str(Path(concepta.__file__).resolve().parent.parent),
    }
    options = {
        "spark.driver.host": HOST,
        "spark.driver.bindAddress": HOST,
        "spark.driver.memory": "1g",
        "spark.driver.extraJavaOptions": jvm,
        "spark.executor.cores": "1",
        "spark.executor.memory": "768m",
        "spark.executor.extraJavaOptions": jvm,
        "spark.locality.wait": "0",
        "spark.sql.shuffle.partitions": "4",
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.warehouse.dir": str(directory / "warehouse"),
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        **(settings or {}),
    }
    resources = ["--cores", str(EXECUTORS), "--memory", "4g", "--work-dir", str(directory / "work")]
    with ExitStack() as stack:
        stack.enter_context(mock.patch.dict(os.environ, environment))
        stack.enter_context(
            _daemon("master.Master", ["--port", str(port)], directory / "master.log", "ALIVE")
        )
        worker = stack.enter_context(
            _daemon("worker.Worker", [*resources, master], directory / "worker.log", "registered")
        )
        spark = SparkSession.builder.master(master).config(map=options).getOrCreate()
        stack.callback(spark.stop)
        cluster = Cluster(spark, worker)
        cluster.wait_for_executors()
        yield cluster
