package dev.phin.maven;

import static dev.phin.maven.Fingerprints.same;

import dev.phin.archive.ArchiveException;
import dev.phin.archive.Container;
import dev.phin.archive.Content;
import dev.phin.archive.Entry;
import dev.phin.archive.Input;
import dev.phin.archive.Signatures;
import dev.phin.archive.Staging;
import dev.phin.build.Transcript;
import dev.phin.cache.Stamps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;

/**
 * Copies of one execution's last input and output, each a file or a directory.
 *
 * <p>Without {@code clean}, a goal may be handed its own output, whole or in part. Undoing that first is what makes a
 * rebuild give the bytes of a clean build. The transcript is written last, and the copies count only once it is.
 */
final class LastBuild {
    private final Path folder;
    private final Path input;
    private final Path output;
    private final Path transcript;
    private final @Nullable Path mapping;

    LastBuild(Path folder, Path source) {
        this(folder, source, null);
    }

    /** The mapping is a second file that the run writes, in its final place. */
    LastBuild(Path folder, Path source, @Nullable Path mapping) {
        this.mapping = mapping;
        this.folder = folder;
        // Tests may run on this copy, and a jar's name can be that of its module.
        input = folder.resolve("input").resolve(source.getFileName());
        output = folder.resolve("output");
        transcript = folder.resolve("transcript");
    }

    Path input() {
        return input;
    }

    @Nullable
    Path mapping() {
        return mapping;
    }

    /** What the last build said, if optimizing the source under this key would give its output again. */
    @Nullable
    Transcript transcriptFor(Path source, String key, boolean isSignedOutput) throws IOException {
        Transcript last = isComplete() ? Transcript.load(transcript, key) : null;
        return last != null && (isSignedOutput || same(source, output) || same(source, input)) ? last : null;
    }

    /** Whether the file is the last output with a signature added. */
    boolean isSignedOutput(Path file) throws IOException {
        if (!isComplete() || !Files.isRegularFile(file) || same(file, output) || same(file, input)) {
            return false;
        }
        return Fingerprints.ofSignedEntries(file).equals(Fingerprints.ofSignedEntries(output)) && isSigned(file);
    }

    private static boolean isSigned(Path archive) throws IOException {
        try (Input opened = new Input(archive)) {
            return Signatures.isSigned(opened.root());
        }
    }

    private boolean isComplete() {
        return Files.exists(transcript) && Files.exists(input) && Files.exists(output);
    }

    /** Forgets the last build, and returns where the new output goes. */
    Path begin() throws IOException {
        Files.deleteIfExists(transcript);
        if (Files.exists(folder)) {
            PathUtils.deleteDirectory(folder);
        }
        return output;
    }

    void record(Path source, String key, Transcript said) throws IOException {
        for (Path name : Stamps.files(source)) {
            PathUtils.createParentDirectories(input.resolve(name));
            Files.copy(source.resolve(name), input.resolve(name));
        }
        if (mapping != null) {
            Files.copy(mapping, folder.resolve("mapping"));
        }
        said.save(transcript, key);
    }

    /** Gives the target the last output, and restores its mapping. Files that hold it already keep their times. */
    void redo(Path target) throws IOException {
        try (Staging staging = new Staging()) {
            for (Path name : Stamps.files(output)) {
                if (!same(output.resolve(name), target.resolve(name))) {
                    stage(staging, output.resolve(name), target.resolve(name));
                }
            }
            if (mapping != null && !same(folder.resolve("mapping"), mapping)) {
                stage(staging, folder.resolve("mapping"), mapping);
            }
            staging.commit();
        }
        // Stripped signatures are the only files that an output lacks.
        for (Path name : Stamps.files(input)) {
            if (!Files.exists(output.resolve(name))) {
                Files.deleteIfExists(target.resolve(name));
            }
        }
    }

    /** Puts the last input back wherever the target holds the last output. */
    void undo(Path target, boolean mayUnsign) throws IOException {
        if (!isComplete() || same(target, input)) {
            return;
        }
        try (Staging staging = new Staging()) {
            if (Files.isRegularFile(target) && !isOutput(target, mayUnsign)) {
                undoInArchive(staging, target, mayUnsign);
            } else if (Files.isRegularFile(target) && isSigned(input) && !isSigned(output)) {
                undoUnsigned(staging, target);
            } else if (Files.isRegularFile(target)) {
                stage(staging, input, target);
            } else {
                for (Path name : Stamps.files(output)) {
                    Path file = target.resolve(name);
                    if (same(file, output.resolve(name)) && !same(file, input.resolve(name))) {
                        stage(staging, input.resolve(name), file);
                    }
                }
            }
            staging.commit();
        }
    }

    /** Undoing a signed output entry by entry would not bring back what shrinking removed. */
    private boolean isOutput(Path archive, boolean mayUnsign) throws IOException {
        return same(archive, output)
                || (mayUnsign && isSignedOutput(archive) && Fingerprints.mayHoldChanges(archive, input, output));
    }

    /** The copy keeps its time, so that the modules downstream do not take an unchanged output for a new one. */
    private void stage(Staging staging, Path from, Path to) throws IOException {
        Path staged = to.equals(mapping) ? staging.pathFor(to, false) : staging.pathIn(folder);
        Files.copy(from, staged);
        if (from.equals(output)) {
            Files.setLastModifiedTime(staged, Files.getLastModifiedTime(from));
        }
        staging.schedule(staged, to, null);
    }

    /** A signature that was stripped stays off: had this build signed the archive, it would not be the output. */
    private void undoUnsigned(Staging staging, Path archive) throws IOException {
        try (Input before = new Input(input)) {
            Path staged = staging.pathIn(folder);
            before.root().write(staged, Signatures::strip, false);
            staging.schedule(staged, archive, null);
        }
    }

    /** For an output that another plugin has since shaded again or signed. */
    private void undoInArchive(Staging staging, Path archive, boolean mayUnsign) throws IOException {
        if (!Fingerprints.mayHoldChanges(archive, input, output)) {
            return;
        }
        try (Input now = new Input(archive);
                Input before = new Input(input);
                Input after = new Input(output)) {
            Path staged = staging.pathIn(folder);
            Undo undo = new Undo(staging, now.root(), before.root(), after.root());
            now.root().write(staged, undo, false);
            if (undo.found) {
                if (undo.unsigned && !mayUnsign) {
                    throw new ArchiveException(
                            archive,
                            "was signed after an earlier build optimized it, and cannot change without losing the"
                                    + " signature; run mvn clean, and put Phin before the plugin that signs it, or set"
                                    + " phin.stripSignatures");
                }
                staging.schedule(staged, archive, null);
            }
        }
    }

    private final class Undo implements Container.Editor {
        private final Staging staging;
        private final Map<String, Entry> before;
        private final Map<String, Entry> after;
        private final boolean signedSince;
        boolean found;
        boolean unsigned;

        Undo(Staging staging, Container now, Container before, Container after) {
            this.staging = staging;
            this.before = byName(before);
            this.after = byName(after);
            signedSince = Signatures.isSigned(now) && !Signatures.isSigned(after);
            unsigned = signedSince;
        }

        @Override
        public @Nullable Content edit(Entry entry) throws IOException {
            Entry original = before.get(entry.name());
            Entry optimized = after.get(entry.name());
            if (original != null && optimized != null && entry.size() == optimized.size()) {
                Content restored = restore(entry, original, optimized);
                if (restored != null) {
                    found = true;
                    return restored;
                }
            }
            return signedSince ? Signatures.strip(entry) : null;
        }

        private @Nullable Content restore(Entry entry, Entry original, Entry optimized) throws IOException {
            Container nested = entry.nested();
            Container nestedBefore = original.nested();
            Container nestedAfter = optimized.nested();
            if (nested != null && nestedBefore != null && nestedAfter != null) {
                Path file = staging.pathIn(folder);
                Undo inner = new Undo(staging, nested, nestedBefore, nestedAfter);
                nested.write(file, inner, false);
                unsigned |= inner.found && inner.unsigned;
                return inner.found ? entry.pack(file) : null;
            }
            if (entry.className() == null || !Arrays.equals(entry.read(), optimized.read())) {
                return null;
            }
            byte[] bytes = original.read();
            return Arrays.equals(bytes, entry.read()) ? null : entry.pack(bytes);
        }

        private static Map<String, Entry> byName(Container container) {
            Map<String, Entry> entries = new HashMap<>();
            for (Entry entry : container.entries()) {
                entries.put(entry.name(), entry);
            }
            return entries;
        }
    }
}
