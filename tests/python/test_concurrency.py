"""Threads, signals and fork."""

import os
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import klynge
from harness import TEXTS, CommandTest
from support import MERCURY, many_texts

MANY = many_texts(3000)
SLOW = {"algorithm": "kmeans", "clusters": 300, "kmeans": {"restarts": 1000}, "threads": 2}


class Concurrency(CommandTest):
    def in_child(self, work):
        child = os.fork()
        if not child:
            signal.alarm(60)
            try:
                os._exit(0 if work() else 1)
            finally:
                os._exit(2)
        self.assertEqual(os.waitpid(child, 0)[1], 0)

    def test_threads_share_a_writer_an_index_and_a_model(self):
        model, _ = klynge.Model.fit(MERCURY)
        with ThreadPoolExecutor(8) as pool:
            with klynge.IndexWriter(self.folder / "index") as writer:
                changes = pool.map(lambda document: writer.add([document]), MERCURY)
                self.assertEqual(sum(change.added for change in changes), 100)
            index = klynge.Index(self.folder / "index")

            def work(number):
                depth = 1 + number % 2
                return (klynge.cluster(MERCURY, depth=depth), model.assign(MERCURY),
                        index.search("mercury", depth=depth))

            self.assertEqual(list(pool.map(work, range(40))), [work(0), work(1)] * 20)

    def test_another_thread_runs_meanwhile_and_ctrl_c_ends_the_call(self):
        # With this interval the other thread gets the GIL only where it is given up.
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)
        timer = threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT))
        self.addCleanup(signal.signal, signal.SIGINT,
                        signal.signal(signal.SIGINT, signal.default_int_handler))
        timer.start()
        self.assertRaises(KeyboardInterrupt, klynge.cluster, MANY, **SLOW)
        timer.join()
        self.assertEqual(len(klynge.cluster(TEXTS).clusters), 3)

    def test_a_child_can_use_threads_after_its_parent_has(self):
        expected = klynge.cluster(MANY, threads=2)
        self.in_child(lambda: klynge.cluster(MANY, threads=2) == expected)
        self.assertEqual(klynge.cluster(MANY, threads=2), expected)

    def test_a_fork_while_other_threads_are_in_the_library(self):
        with klynge.IndexWriter(self.folder / "index") as writer:
            writer.add(MERCURY)
        index, done = klynge.Index(self.folder / "index"), threading.Event()
        expected = index.search("mercury")

        def keep_busy():
            while not done.is_set():
                index.search("mercury OR planet", ranking="cosine")

        with ThreadPoolExecutor(2) as pool:
            busy = [pool.submit(keep_busy) for _ in range(2)]
            try:
                for _ in range(5):
                    time.sleep(0.002)
                    self.in_child(lambda: index.search("mercury") == expected)
            finally:
                done.set()
        self.assertEqual([each.result() for each in busy], [None, None])

    def test_a_child_leaves_its_parents_writer_alone(self):
        def misuse():
            self.assertRaisesRegex(klynge.Error, "process", writer.commit)
            writer.close()
            return True

        with klynge.IndexWriter(self.folder / "index") as writer:
            writer.add(TEXTS)
            self.in_child(misuse)
            self.assertRaises(klynge.Error, klynge.IndexWriter, self.folder / "index")
        self.assertEqual(klynge.Index(self.folder / "index").search("solar").total, 3)
