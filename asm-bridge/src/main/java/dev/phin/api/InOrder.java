package dev.phin.api;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * Runs tasks on several threads and hands their results over in the order of the tasks.
 *
 * <p>The workers run far enough ahead that one slow class does not stall them, and no further, so that memory does not
 * grow with the input.
 */
final class InOrder<T> implements AutoCloseable {
    private static final int TASKS_AHEAD_PER_THREAD = 256;
    private static final long BYTES_AHEAD = 32 << 20;

    private final Queue<Pending<T>> waiting = new ArrayDeque<>();
    private final Queue<Started<T>> started = new ArrayDeque<>();
    private final ExecutorService workers;
    private final long tasksAhead;
    private final Progress progress;
    private long bytesStarted;
    private int added;
    private int done;

    private record Pending<T>(Callable<T> task, long bytes) {}

    private record Started<T>(Future<T> result, long bytes) {}

    InOrder(int threads, Progress progress) {
        this.progress = progress;
        tasksAhead = (long) threads * TASKS_AHEAD_PER_THREAD;
        workers = Executors.newFixedThreadPool(
                threads, Thread.ofPlatform().daemon().name("phin-worker").factory());
        ColdJvm.runStarts();
    }

    /** Adds a task that reads so many bytes. Nothing starts before the first call of {@link #next}. */
    void add(Callable<T> task, long bytes) {
        waiting.add(new Pending<>(task, bytes));
        added++;
    }

    boolean hasNext() {
        return done < added;
    }

    /** The next result, or whatever its task threw. */
    T next() throws IOException {
        while (!waiting.isEmpty()
                && (started.isEmpty()
                        || (started.size() < tasksAhead && bytesStarted + waiting.element().bytes <= BYTES_AHEAD))) {
            Pending<T> pending = waiting.remove();
            started.add(new Started<>(workers.submit(pending.task), pending.bytes));
            bytesStarted += pending.bytes;
        }
        Started<T> first = started.remove();
        bytesStarted -= first.bytes;
        try {
            T result = first.result.get();
            progress.update(++done, added);
            return result;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        } catch (ExecutionException e) {
            Throwable cause = e.getCause() instanceof UncheckedIOException io ? io.getCause() : e.getCause();
            if (cause instanceof IOException checked) {
                throw checked;
            }
            if (cause instanceof Error error) {
                throw error;
            }
            throw cause instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(cause);
        }
    }

    @Override
    public void close() {
        waiting.clear();
        started.clear();
        workers.shutdownNow();
        try {
            // After a failure, the workers may hold the memory that it takes to report it.
            if (hasNext()) {
                var _ = workers.awaitTermination(1, TimeUnit.SECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            ColdJvm.runEnds();
        }
    }
}
