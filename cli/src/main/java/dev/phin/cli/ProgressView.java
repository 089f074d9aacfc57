package dev.phin.cli;

import dev.phin.api.Progress;
import java.io.PrintWriter;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarConsumer;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A progress bar that appears once a run has lasted long enough to need one, and leaves no trace. */
final class ProgressView implements Progress, AutoCloseable {
    static final long SOON = 200_000_000;
    static final long NEVER = Long.MAX_VALUE;
    private static final int WIDTH = 72;

    private final PrintWriter terminal;
    private final long delayNanos;
    private final long start = System.nanoTime();
    private final Line line = new Line();
    private @Nullable ProgressBar bar;

    ProgressView(PrintWriter terminal, long delayNanos) {
        this.terminal = terminal;
        this.delayNanos = delayNanos;
    }

    @Override
    public void update(int classesDone, int classes) {
        if (bar != null) {
            bar.stepTo(classesDone);
        } else if (System.nanoTime() - start >= delayNanos) {
            bar = new ProgressBarBuilder()
                    .setTaskName("Classes")
                    .setInitialMax(classes)
                    .setStyle(ProgressBarStyle.ASCII)
                    .setUpdateIntervalMillis(100)
                    .setConsumer(line)
                    .build()
                    .stepTo(classesDone);
        }
    }

    @Override
    public void close() {
        if (bar != null) {
            bar.close();
            line.close();
        }
    }

    /** The bar draws from a thread of its own, which may come once more after it is closed. */
    private final class Line implements ProgressBarConsumer {
        private boolean closed;

        @Override
        public int getMaxRenderedLength() {
            return WIDTH;
        }

        @Override
        public synchronized void accept(String rendered) {
            if (!closed) {
                terminal.append('\r').append(rendered).flush();
            }
        }

        @Override
        public synchronized void close() {
            accept(" ".repeat(WIDTH) + '\r');
            closed = true;
        }
    }
}
