package dev.phin.maven;

import dev.phin.archive.Entry;
import dev.phin.archive.Input;
import java.io.BufferedInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.compress.archivers.ArchiveEntry;
import org.apache.commons.compress.archivers.ArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.project.MavenProject;
import org.jspecify.annotations.Nullable;

/** The files that this build has packaged in a module. They are told by what they hold, whichever plugin made them. */
record Packages(MavenProject project, Instant buildStart) {
    /** The jars, wars and ears that hold classes of the module, and that Phin has not yet seen as they are now. */
    List<Path> unseen() throws IOException {
        return unseenBesides(null);
    }

    /** Spares the time that it takes to look into an archive that the caller knows of. */
    List<Path> unseenBesides(@Nullable Path known) throws IOException {
        List<Path> unseen = new ArrayList<>();
        for (Path file : files()) {
            if (name(file).matches(".*\\.[jwe]ar")
                    && !file.equals(known)
                    && !isLeftover(file)
                    && !Files.getLastModifiedTime(file).equals(project.getContextValue(key(file)))
                    && holdsOwnClasses(file)) {
                unseen.add(file);
            }
        }
        return unseen;
    }

    void markSeen(Path file) throws IOException {
        project.setContextValue(key(file), Files.getLastModifiedTime(file));
    }

    private static String key(Path file) {
        return "phin:" + file;
    }

    /** Fails if the archive has a detached signature or checksum, which changing it would make false. */
    void requireNoSignatureOf(Path archive) throws MojoFailureException {
        for (Path file : attached().toList()) {
            if (name(file).startsWith(name(archive) + '.')) {
                throw tooLate(file + " describes " + name(archive) + " as it is before Phin");
            }
        }
    }

    /** Fails if a distribution holds one of the module's archives already. */
    void requireNoBundleOf(List<Path> archives) throws IOException, MojoFailureException {
        List<Path> bundles = files().stream()
                .filter(file -> name(file).matches(".*\\.(zip|tar|tgz|tbz2|tar\\.gz|tar\\.bz2)"))
                .toList();
        if (bundles.isEmpty() || archives.isEmpty()) {
            return;
        }
        Set<String> digests = new HashSet<>();
        for (Path archive : archives) {
            digests.add(DigestUtils.sha256Hex(Files.readAllBytes(archive)));
        }
        for (Path bundle : bundles) {
            try (InputStream bytes = new BufferedInputStream(Files.newInputStream(bundle));
                    ArchiveInputStream<?> in = open(name(bundle), bytes)) {
                for (ArchiveEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
                    if (Input.isArchiveName(entry.getName()) && digests.contains(DigestUtils.sha256Hex(in))) {
                        throw tooLate(bundle + " holds " + entry.getName() + " as it is before Phin");
                    }
                }
            }
        }
    }

    private static ArchiveInputStream<?> open(String name, InputStream bytes) throws IOException {
        if (name.endsWith(".zip")) {
            return new ZipArchiveInputStream(bytes);
        }
        return new TarArchiveInputStream(
                name.endsWith(".tar") ? bytes : new CompressorStreamFactory().createCompressorInputStream(bytes));
    }

    private static MojoFailureException tooLate(String why) {
        return new MojoFailureException(why + ". Make it in an execution of its own that comes after phin-maven-plugin,"
                + " and after the one that makes the archive: lower in the POM, or in a later phase");
    }

    /** The artifacts, and what lies in the build directory unless an earlier build left it there. */
    private Set<Path> files() throws IOException {
        Set<Path> files = new TreeSet<>(attached().toList());
        File main = project.getArtifact().getFile();
        if (main != null) {
            files.add(main.toPath());
        }
        Path target = Path.of(project.getBuild().getDirectory());
        // File systems round times down.
        Instant since = buildStart.truncatedTo(ChronoUnit.SECONDS);
        if (Files.isDirectory(target)) {
            try (Stream<Path> fresh = Files.find(
                    target, 1, (_, file) -> !file.lastModifiedTime().toInstant().isBefore(since))) {
                fresh.forEach(files::add);
            }
        }
        files.removeIf(file -> !Files.isRegularFile(file));
        return files;
    }

    private Stream<Path> attached() {
        return project.getAttachedArtifacts().stream()
                .map(Artifact::getFile)
                .filter(Objects::nonNull)
                .map(File::toPath);
    }

    /** The inputs of shade and Spring Boot, which they keep beside their outputs. */
    List<Path> leftovers() throws IOException {
        return files().stream().filter(Packages::isLeftover).toList();
    }

    private static boolean isLeftover(Path file) {
        return name(file).startsWith("original-") || name(file).endsWith(".original");
    }

    private boolean holdsOwnClasses(Path archive) throws IOException {
        String classes = project.getBuild().getOutputDirectory();
        try (Input input = new Input(archive)) {
            return input.root().entries().stream()
                    .map(Entry::className)
                    .anyMatch(name -> name != null && new File(classes, name + ".class").isFile());
        }
    }

    private static String name(Path file) {
        return String.valueOf(file.getFileName());
    }
}
