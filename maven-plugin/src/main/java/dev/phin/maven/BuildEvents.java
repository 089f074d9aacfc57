package dev.phin.maven;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.apache.maven.execution.AbstractExecutionListener;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.execution.ExecutionListener;
import org.apache.maven.execution.MavenExecutionRequest;

/**
 * Lets a goal act before or after later steps of the build, on their thread. It wraps the build's listener, because
 * Maven's other hooks would need {@code <extensions>} in every user's POM.
 */
final class BuildEvents implements ExecutionListener {
    private final ExecutionListener maven;
    private final List<Consumer<ExecutionEvent>> listeners = new CopyOnWriteArrayList<>();

    private BuildEvents(ExecutionListener maven) {
        this.maven = maven;
    }

    /** Tells the listener when a step starts or ends in any module. If it throws, that module fails. */
    @SuppressWarnings("unchecked")
    static void listen(MavenExecutionRequest request, Consumer<ExecutionEvent> listener) {
        // Modules may load the plugin apart from each other, so the list that they share has none of its types.
        synchronized (request) {
            Object shared = request.getData().computeIfAbsent(BuildEvents.class.getName(), _ -> {
                BuildEvents events = new BuildEvents(
                        Objects.requireNonNullElseGet(request.getExecutionListener(), AbstractExecutionListener::new));
                request.setExecutionListener(events);
                return events.listeners;
            });
            ((List<Consumer<ExecutionEvent>>) shared).add(listener);
        }
    }

    private void tell(ExecutionEvent event) {
        listeners.forEach(listener -> listener.accept(event));
    }

    @Override
    public void projectDiscoveryStarted(ExecutionEvent event) {
        maven.projectDiscoveryStarted(event);
    }

    @Override
    public void sessionStarted(ExecutionEvent event) {
        maven.sessionStarted(event);
    }

    @Override
    public void sessionEnded(ExecutionEvent event) {
        maven.sessionEnded(event);
    }

    @Override
    public void projectSkipped(ExecutionEvent event) {
        maven.projectSkipped(event);
    }

    @Override
    public void projectStarted(ExecutionEvent event) {
        maven.projectStarted(event);
    }

    @Override
    public void projectSucceeded(ExecutionEvent event) {
        maven.projectSucceeded(event);
    }

    @Override
    public void projectFailed(ExecutionEvent event) {
        maven.projectFailed(event);
    }

    @Override
    public void mojoSkipped(ExecutionEvent event) {
        maven.mojoSkipped(event);
    }

    @Override
    public void mojoStarted(ExecutionEvent event) {
        maven.mojoStarted(event);
        tell(event);
    }

    @Override
    public void mojoSucceeded(ExecutionEvent event) {
        maven.mojoSucceeded(event);
        tell(event);
    }

    @Override
    public void mojoFailed(ExecutionEvent event) {
        maven.mojoFailed(event);
        tell(event);
    }

    @Override
    public void forkStarted(ExecutionEvent event) {
        maven.forkStarted(event);
    }

    @Override
    public void forkSucceeded(ExecutionEvent event) {
        maven.forkSucceeded(event);
    }

    @Override
    public void forkFailed(ExecutionEvent event) {
        maven.forkFailed(event);
    }

    @Override
    public void forkedProjectStarted(ExecutionEvent event) {
        maven.forkedProjectStarted(event);
    }

    @Override
    public void forkedProjectSucceeded(ExecutionEvent event) {
        maven.forkedProjectSucceeded(event);
    }

    @Override
    public void forkedProjectFailed(ExecutionEvent event) {
        maven.forkedProjectFailed(event);
    }
}
