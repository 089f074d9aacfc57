package dev.phin.api;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/**
 * Speeds Phin up in a JVM that will run it for only some seconds, and whose flags cannot be chosen. Such a run is over
 * before C2, HotSpot's optimizing compiler, has paid for the cores that it takes.
 */
public final class ColdJvm {
    /** The launchers set the property, since their flags leave nothing to do. */
    private static final AtomicBoolean TUNED = new AtomicBoolean(Boolean.getBoolean("phin.tuned"));

    private ColdJvm() {}

    /** From soon after this call, only the quick compiler takes the classes of Phin and of ASM. */
    public static void tune() {
        start("\"dev/phin/*.*\", \"org/objectweb/asm/*.*\"");
    }

    /** The same for all classes, in a JVM that does nothing but run Phin. */
    public static void tuneAll() {
        start("\"*.*\"");
    }

    private static void start(String patterns) {
        if (!TUNED.getAndSet(true)) {
            Thread thread = new Thread(() -> excludeFromC2(patterns), "phin-tuner");
            thread.setDaemon(true);
            thread.start();
        }
    }

    private static void excludeFromC2(String patterns) {
        try {
            if (hasBothCompilers()) {
                addDirective("{match: [" + patterns + "], c2: {Exclude: true}}");
            }
        } catch (IOException | JMException | RuntimeException | LinkageError notHotSpot) {
            // Phin is then as fast as the JVM makes it.
        }
    }

    /** With C2 alone, to exclude it would leave only the interpreter. */
    private static boolean hasBothCompilers() {
        HotSpotDiagnosticMXBean vm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        return vm.getVMOption("TieredCompilation").getValue().equals("true")
                && vm.getVMOption("TieredStopAtLevel").getValue().equals("4")
                && vm.getVMOption("CompilationMode").getValue().equals("default");
    }

    private static void addDirective(String directive) throws IOException, JMException {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        Path file = Files.createTempFile("phin-", ".json");
        try {
            file.toFile().deleteOnExit();
            Files.writeString(file, directive);
            server.invoke(
                    new ObjectName("com.sun.management:type=DiagnosticCommand"),
                    "compilerDirectivesAdd",
                    new Object[] {new String[] {'"' + file.toString() + '"'}},
                    new String[] {String[].class.getName()});
        } finally {
            Files.delete(file);
        }
    }
}
