package dev.phin.maven;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.lifecycle.LifecycleExecutor;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;

/** The steps that this build runs in the current module, before and after one of Phin's. */
record Plan(List<Step> earlier, List<Step> later) {
    List<Step> all() {
        return Stream.concat(earlier.stream(), later.stream()).toList();
    }

    static Plan around(MojoExecution own, MavenSession session, LifecycleExecutor lifecycle)
            throws MojoExecutionException {
        String[] tasks = session.getGoals().isEmpty()
                ? session.getTopLevelProject().getDefaultGoal().strip().split("\\s+")
                : session.getGoals().toArray(String[]::new);
        List<Step> steps;
        try {
            steps = lifecycle.calculateExecutionPlan(session, tasks).getMojoExecutions().stream()
                    .map(execution -> Step.of(execution, session))
                    .toList();
        } catch (Exception e) {
            throw new MojoExecutionException("Cannot tell which goals this build runs: " + e.getMessage(), e);
        }
        int index = IntStream.range(0, steps.size())
                .filter(i -> steps.get(i).isSameAs(Step.of(own, session)))
                .findFirst()
                .orElse(-1);
        // The steps of a forked lifecycle are not listed.
        return index < 0
                ? new Plan(List.of(), List.of())
                : new Plan(steps.subList(0, index), steps.subList(index + 1, steps.size()));
    }
}
