package dev.phin.maven;

import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.PluginParameterExpressionEvaluator;
import org.codehaus.plexus.component.configurator.expression.ExpressionEvaluationException;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.jspecify.annotations.Nullable;

/** An execution of a goal, and what Phin knows of other plugins' goals. */
record Step(String plugin, String goal, String id, @Nullable String phase, boolean skipped) {
    static Step of(MojoExecution execution, MavenSession session) {
        return new Step(
                execution.getArtifactId(),
                execution.getGoal(),
                execution.getExecutionId(),
                execution.getLifecyclePhase(),
                isSkipped(execution, session));
    }

    private static boolean isSkipped(MojoExecution execution, MavenSession session) {
        Xpp3Dom configuration = execution.getConfiguration();
        Xpp3Dom skip = configuration == null ? null : configuration.getChild("skip");
        try {
            return skip != null
                    && Boolean.parseBoolean(String.valueOf(
                            new PluginParameterExpressionEvaluator(session, execution).evaluate(skip.getValue())));
        } catch (ExpressionEvaluationException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    /** Whether it is the same execution. Properties that a plugin sets on the way may change whether it is skipped. */
    boolean isSameAs(Step other) {
        return is(other.plugin, other.goal) && id.equals(other.id);
    }

    boolean shades() {
        return is("maven-shade-plugin", "shade");
    }

    /** Whether it packs the artifact together with its dependencies, as a rule in the artifact's place. */
    boolean repacks() {
        return shades() || is("spring-boot-maven-plugin", "repackage");
    }

    boolean assembles() {
        return is("maven-assembly-plugin", "single");
    }

    boolean signs() {
        return !skipped && is("maven-jarsigner-plugin", "sign");
    }

    boolean runsTests() {
        return is("maven-surefire-plugin", "test") || is("maven-failsafe-plugin", "integration-test");
    }

    boolean measuresCoverage() {
        return !skipped && plugin.equals("jacoco-maven-plugin");
    }

    boolean reportsCoverage() {
        return measuresCoverage() && (goal.startsWith("report") || goal.equals("check"));
    }

    private boolean is(String plugin, String goal) {
        return this.plugin.equals(plugin) && this.goal.equals(goal);
    }
}
