package dev.phin.api;

import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import org.jspecify.annotations.Nullable;

/**
 * Stops a run whose heap is too small. The JVM gives up only when it can free next to nothing, and may collect garbage
 * for minutes before that. A healthy run never spends nine tenths of several seconds in pause after pause.
 */
final class HeapWatch implements Runnable {
    private static final long INTERVAL_MILLIS = 1000;
    private static final long PATIENCE_MILLIS = 5000;
    private static final int PAUSED_PERCENT = 90;
    /** One pause of a huge heap can outlast the patience. */
    private static final int LEAST_PAUSES = 10;

    private final Thread caller = Thread.currentThread();
    private boolean isOver;
    private boolean hasInterrupted;

    interface Work<T> {
        T run() throws IOException;
    }

    private record Sample(long millis, long pausedMillis, long pauses) {
        static Sample now() {
            long paused = 0;
            long pauses = 0;
            for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
                // The cycles of ZGC and Shenandoah run beside the program.
                if (!collector.getName().endsWith("Cycles")) {
                    paused += collector.getCollectionTime();
                    pauses += collector.getCollectionCount();
                }
            }
            return new Sample(System.nanoTime() / 1_000_000, paused, pauses);
        }
    }

    private HeapWatch() {}

    /** Does the work on the calling thread. It must end when it is interrupted, and leave nothing changed. */
    static <T> T guard(Work<T> work) throws IOException {
        HeapWatch watch = new HeapWatch();
        Thread watcher = Thread.ofPlatform().daemon().name("phin-heap-watch").start(watch);
        T result;
        try {
            result = work.run();
        } catch (OutOfMemoryError e) {
            throw new HeapTooSmallException(e);
        } catch (IOException | RuntimeException e) {
            watch.failIfInterrupted(e);
            throw e;
        } finally {
            watch.end();
            watcher.interrupt();
        }
        watch.failIfInterrupted(null);
        return result;
    }

    private synchronized void failIfInterrupted(@Nullable Exception cause) throws HeapTooSmallException {
        if (hasInterrupted) {
            throw new HeapTooSmallException(cause);
        }
    }

    private synchronized void end() {
        isOver = true;
        if (hasInterrupted) {
            var _ = Thread.interrupted();
        }
    }

    private synchronized void interruptCaller() {
        if (!isOver) {
            hasInterrupted = true;
            caller.interrupt();
        }
    }

    @Override
    public void run() {
        try {
            awaitThrashing();
            interruptCaller();
        } catch (OutOfMemoryError e) {
            interruptCaller();
        } catch (InterruptedException | LinkageError overOrWithoutManagement) {
            // There is nothing to watch, or nothing to watch with.
        }
    }

    private static void awaitThrashing() throws InterruptedException {
        // The management beans take long to start, so a run that has room never asks them.
        Runtime runtime = Runtime.getRuntime();
        do {
            Thread.sleep(INTERVAL_MILLIS);
        } while (runtime.totalMemory() - runtime.freeMemory() < runtime.maxMemory() / 2);

        Sample since = Sample.now();
        while (true) {
            Thread.sleep(INTERVAL_MILLIS);
            Sample now = Sample.now();
            long elapsed = now.millis - since.millis;
            if ((now.pausedMillis - since.pausedMillis) * 100 < elapsed * PAUSED_PERCENT) {
                since = now;
            } else if (elapsed >= PATIENCE_MILLIS && now.pauses - since.pauses >= LEAST_PAUSES) {
                return;
            }
        }
    }
}
