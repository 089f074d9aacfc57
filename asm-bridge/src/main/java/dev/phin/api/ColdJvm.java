package dev.phin.api;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import javax.management.JMException;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/**
 * Speeds Phin up in a JVM that will run it for only some seconds, and whose flags cannot be chosen. Such a run is over
 * before C2, HotSpot's optimizing compiler, has paid for the cores that it takes.
 */
public final class ColdJvm {
    /** The launchers set the property, since their flags leave nothing to do. */
    private static final boolean IS_TUNED = Boolean.getBoolean("phin.tuned");

    private static boolean isWanted;
    private static int runs;

    /** Tells whether the directive of the runs in progress is in place. */
    private static @Nullable CompletableFuture<Boolean> directive;

    private ColdJvm() {}

    /**
     * From now on, while an {@link Optimizer} works on files, only the quick compiler takes Phin's classes. The JVM is
     * left as it was when the run ends. ASM is spared, since HotSpot never takes back a method that it has excluded.
     */
    public static synchronized void tune() {
        isWanted = !IS_TUNED;
    }

    /** The same at once, for good and for all classes, in a JVM that does nothing but run Phin. */
    public static void tuneAll() {
        if (!IS_TUNED) {
            var _ = excludeFromC2("*.*");
        }
    }

    static synchronized void runStarts() {
        runs++;
        if (isWanted && directive == null) {
            directive = excludeFromC2("dev/phin/*.*");
        }
    }

    static synchronized void runEnds() {
        if (--runs == 0 && directive != null) {
            try {
                if (directive.join()) {
                    command("compilerDirectivesRemove");
                }
            } catch (JMException e) {
                throw new IllegalStateException("HotSpot took a compiler directive, but does not remove it", e);
            } finally {
                directive = null;
            }
        }
    }

    /** On a thread of its own, since the management beans take long to start. */
    private static CompletableFuture<Boolean> excludeFromC2(String pattern) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return hasBothCompilers() && add("{match: \"" + pattern + "\", c2: {Exclude: true}}");
                    } catch (IOException | JMException | RuntimeException | LinkageError notHotSpot) {
                        return false; // Phin is then as fast as the JVM makes it.
                    }
                },
                Thread.ofPlatform().daemon().name("phin-tuner")::start);
    }

    /** With C2 alone, to exclude it would leave only the interpreter. */
    private static boolean hasBothCompilers() {
        HotSpotDiagnosticMXBean vm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        return vm.getVMOption("TieredCompilation").getValue().equals("true")
                && vm.getVMOption("TieredStopAtLevel").getValue().equals("4")
                && vm.getVMOption("CompilationMode").getValue().equals("default");
    }

    private static boolean add(String text) throws IOException, JMException {
        Path file = Files.createTempFile("phin-", ".json");
        try {
            file.toFile().deleteOnExit();
            Files.writeString(file, text);
            return command("compilerDirectivesAdd", '"' + file.toString() + '"').contains("added");
        } finally {
            Files.delete(file);
        }
    }

    private static String command(String name, String... arguments) throws JMException {
        boolean bare = arguments.length == 0;
        return String.valueOf(ManagementFactory.getPlatformMBeanServer()
                .invoke(
                        new ObjectName("com.sun.management:type=DiagnosticCommand"),
                        name,
                        bare ? null : new Object[] {arguments},
                        bare ? null : new String[] {String[].class.getName()}));
    }
}
