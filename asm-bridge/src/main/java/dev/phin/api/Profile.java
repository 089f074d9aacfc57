package dev.phin.api;

import dev.phin.archive.ArchiveException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordingFile;

/**
 * Where a program spent its time, by the execution samples of a flight recording.
 *
 * @param byMethod for a method in the form {@code a/B.name(I)V}, the samples in which it was running its own code
 */
record Profile(int samples, Map<String, Integer> byMethod) {
    static final Profile NONE = new Profile(0, Map.of());

    private static final Set<String> SAMPLES = Set.of("jdk.ExecutionSample", "jdk.CPUTimeSample");

    static Profile read(Path file) throws IOException {
        if (ModuleLayer.boot().findModule("jdk.jfr").isEmpty()) {
            throw new ArchiveException(
                    file, "cannot read a flight recording, since this Java lacks the module jdk.jfr");
        }
        Map<String, Integer> byMethod = new HashMap<>();
        try (InputStream in = Files.newInputStream(file)) {
            if (!Arrays.equals(in.readNBytes(4), "FLR\0".getBytes(StandardCharsets.US_ASCII))) {
                throw new ArchiveException(file, "not a flight recording");
            }
            count(file, byMethod);
        } catch (IOException e) {
            throw ArchiveException.cannot("read", file, e);
        } catch (RuntimeException | InternalError e) {
            throw new ArchiveException(file, "damaged flight recording: " + e);
        }
        if (byMethod.isEmpty()) {
            throw new ArchiveException(
                    file, "has no execution samples; record with -XX:StartFlightRecording=settings=profile");
        }
        return new Profile(
                byMethod.values().stream().mapToInt(Integer::intValue).sum(), byMethod);
    }

    private static void count(Path file, Map<String, Integer> byMethod) throws IOException {
        try (RecordingFile recording = new RecordingFile(file)) {
            while (recording.hasMoreEvents()) {
                RecordedEvent event = recording.readEvent();
                RecordedStackTrace stack =
                        SAMPLES.contains(event.getEventType().getName()) ? event.getStackTrace() : null;
                if (stack != null && !stack.getFrames().isEmpty()) {
                    RecordedMethod method = stack.getFrames().getFirst().getMethod();
                    String owner = method.getType().getName().replace('.', '/');
                    byMethod.merge(owner + '.' + method.getName() + method.getDescriptor(), 1, Integer::sum);
                }
            }
        }
    }

    int samplesIn(Report.Method method) {
        return byMethod.getOrDefault(method.signature(), 0);
    }
}
