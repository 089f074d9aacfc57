package dev.phin.it.files;

import static dev.phin.it.files.Run.java;
import static dev.phin.it.files.Run.phin;
import static dev.phin.it.files.Samples.app;
import static dev.phin.it.files.Samples.entry;
import static dev.phin.it.files.Samples.names;
import static dev.phin.it.files.Samples.printer;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.cli.Main;
import dev.phin.it.files.Samples.Jar;
import dev.phin.it.rig.Needs;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.ZipEntry;
import org.apache.commons.compress.archivers.zip.JarMarker;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.archivers.zip.ZipLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ModuleHashesAttribute;

/** Each form of archive comes out with smaller classes, all else as it was, and still starts. */
class ArchiveFormsTest {
    private static final byte[] TEXT = "text".getBytes(UTF_8);
    private static final int MAIN_SIZE = printer("a/Main", "hello").length;

    @TempDir
    Path folder;

    private Path optimize(Path input, String... options) {
        Path output = folder.resolve("out").resolve(input.getFileName());
        List<Object> args = new ArrayList<>(List.of("optimize", input, "-o", output));
        args.addAll(List.of(options));
        phin(args.toArray()).succeeds();
        return output;
    }

    private static void assertOptimizedAndStarts(Path jar) throws Exception {
        assertThat(entry(jar, "a/Main.class")).hasSizeLessThan(MAIN_SIZE);
        assertThat(java("-jar", jar).succeeds().out()).isEqualTo("hello");
    }

    /** Everything about the entries but their content, with times and names as the file has them. */
    private static List<String> details(Path jar) throws IOException {
        byte[] bytes = Files.readAllBytes(jar);
        List<String> details = new ArrayList<>();
        HexFormat hex = HexFormat.of();
        try (ZipFile zip = ZipFile.builder().setPath(jar).get()) {
            for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
                int header = (int) entry.getLocalHeaderOffset();
                details.add(List.of(
                                hex.formatHex(entry.getRawName()),
                                hex.formatHex(bytes, header + 8, header + 14),
                                hex.formatHex(bytes, header + 26, (int) entry.getDataOffset()),
                                hex.formatHex(entry.getCentralDirectoryExtra()),
                                entry.getGeneralPurposeBit().usesUTF8ForNames(),
                                entry.getTime(),
                                entry.getUnixMode(),
                                entry.getComment())
                        .toString());
            }
        }
        return details;
    }

    @Test
    void keepsOrderModesCommentsAndExtraFields() throws Exception {
        Jar jar = app().stored("z/", new byte[0])
                .stored("z/Stored.class", printer("z/Stored", "x"))
                .add("bin/run", TEXT, entry -> entry.setUnixMode(0100755))
                .add("link.class", TEXT, entry -> entry.setUnixMode(0120777))
                .add("é/ü.txt", TEXT, entry -> entry.setComment("né"))
                .add("é/Ü.class", printer("é/Ü", "x"), entry -> entry.addExtraField(JarMarker.getInstance()))
                .add("timed.txt", TEXT, entry -> entry.setLastModifiedTime(FileTime.fromMillis(1_234_567_891_000L)));
        jar.zip.setComment("archivé");
        Path input = jar.write(folder.resolve("app.jar"));
        Path output = optimize(input);

        assertOptimizedAndStarts(output);
        assertThat(details(output)).isEqualTo(details(input));
        assertThat(entry(output, "é/Ü.class")).hasSizeLessThan(printer("é/Ü", "x").length);
        assertThat(entry(output, "z/Stored.class")).hasSizeLessThan(printer("z/Stored", "x").length);
        try (java.util.zip.ZipFile zip = new java.util.zip.ZipFile(output.toFile())) {
            assertThat(zip.getComment()).isEqualTo("archivé");
        }
    }

    /** No date at all, the format's first day, an hour that New York skipped, and the format's last year. */
    @ParameterizedTest
    @ValueSource(longs = {0, 0x00210000, 0x526E13C0, 0xFE210000L})
    void keepsTimesInEveryZone(long time) throws Exception {
        byte[] bytes = app().bytes();
        String text = new String(bytes, ISO_8859_1);
        ZipLong.putLong(time, bytes, text.lastIndexOf("PK\3\4") + 10);
        ZipLong.putLong(time, bytes, text.lastIndexOf("PK\1\2") + 12);
        Path input = Files.write(folder.resolve("app.jar"), bytes);
        Path elsewhere = folder.resolve("elsewhere.jar");

        Run.of(Run.forked("-Duser.timezone=America/New_York", Main.class, "optimize", input, "-o", elsewhere))
                .succeeds();
        assertThat(elsewhere).hasSameBinaryContentAs(optimize(input));
        assertThat(details(elsewhere)).isEqualTo(details(input));
    }

    @Test
    void keepsNamesThatAreNotUtf8() throws Exception {
        Jar jar = new Jar();
        jar.zip.setEncoding("Cp437");
        Path input = jar.printer("", "a/Main", "hello").add("é.txt", TEXT).write(folder.resolve("old.zip"));
        assertThat(details(optimize(input))).isEqualTo(details(input));
    }

    @Test
    void keepsDuplicatesInOrder() throws Exception {
        Path input = new Jar()
                .manifest("Main-Class: a.Main")
                .printer("", "a/Main", "first")
                .add("twin.txt", TEXT)
                .add("twin.txt", TEXT)
                .printer("", "a/Main", "hello")
                .write(folder.resolve("app.jar"));
        Path output = optimize(input);
        assertThat(names(output)).isEqualTo(names(input));
        assertOptimizedAndStarts(output);
        try (ZipFile zip = ZipFile.builder().setPath(output).get()) {
            assertThat(Collections.list(zip.getEntries()))
                    .extracting(ZipArchiveEntry::getLocalHeaderOffset)
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void treatsAMisplacedClassAsAResource() throws Exception {
        Path output = optimize(app().printer("fixtures/", "a/B", "x").write(folder.resolve("app.jar")));
        assertThat(entry(output, "fixtures/a/B.class")).isEqualTo(printer("a/B", "x"));
    }

    @Test
    void optimizesEachVersionOfAMultiReleaseJar() throws Exception {
        Path output = optimize(new Jar()
                .manifest("Main-Class: a.Main", "Multi-Release: true")
                .printer("", "a/Main", "older")
                .printer("META-INF/versions/11/", "a/Main", "newer")
                .write(folder.resolve("app.jar")));
        assertThat(entry(output, "a/Main.class")).hasSizeLessThan(MAIN_SIZE);
        assertThat(entry(output, "META-INF/versions/11/a/Main.class")).hasSizeLessThan(MAIN_SIZE);
        assertThat(java("-jar", output).succeeds().out()).isEqualTo("newer");
        assertThat(java("-Djdk.util.jar.version=8", "-jar", output).succeeds().out())
                .isEqualTo("older");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void readsAndWritesZip64(boolean launchScript) throws Exception {
        Jar jar = new Jar();
        if (launchScript) {
            jar.zip.writePreamble("#!/bin/sh\n".getBytes(UTF_8));
        }
        jar.manifest("Main-Class: a.Main");
        for (int i = 0; i < 66_000; i++) {
            jar.stored("r/" + i, TEXT);
        }
        Path output = optimize(jar.printer("", "a/Main", "hello").write(folder.resolve("app.jar")));
        assertThat(names(output)).hasSize(66_002);
        assertOptimizedAndStarts(output);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @DisabledOnOs(OS.WINDOWS)
    void keepsALaunchScript(boolean offsetsCountIt) throws Exception {
        byte[] script = ("#!/bin/sh\nexec '" + Run.tool("java").getFirst() + "' -jar \"$0\"\n").getBytes(UTF_8);
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        Jar jar = new Jar();
        if (offsetsCountIt) {
            jar.zip.writePreamble(script);
        } else {
            file.write(script);
        }
        file.write(jar.manifest("Main-Class: a.Main")
                .printer("", "a/Main", "hello")
                .bytes());
        Path input = Files.write(folder.resolve("app.jar"), file.toByteArray());
        Files.setPosixFilePermissions(input, PosixFilePermissions.fromString("rwxr-x---"));
        Path output = optimize(input);

        assertThat(Run.of(List.of(output.toString())).succeeds().out()).isEqualTo("hello");
        assertThat(entry(output, "a/Main.class")).hasSizeLessThan(MAIN_SIZE);
        assertThat(Files.getPosixFilePermissions(output)).isEqualTo(Files.getPosixFilePermissions(input));
        try (ZipFile zip = ZipFile.builder().setPath(output).get()) {
            assertThat(zip.getFirstLocalFileHeaderOffset()).isEqualTo(offsetsCountIt ? 0 : script.length);
        }
    }

    @Test
    void optimizesEveryLevelOfAnEar() throws Exception {
        byte[] war = new Jar()
                .printer("WEB-INF/classes/", "w/Page", "page")
                .add("WEB-INF/lib/LIB.JAR", app().bytes())
                .add("WEB-INF/lib/keep-1.0.jar", app().bytes())
                .add("WEB-INF/lib/broken.jar", TEXT)
                .bytes();
        Path ear = new Jar().add("web.war", war).write(folder.resolve("APP.EAR"));
        Run run = phin("optimize", ear, "--exclude", "keep-*.jar").succeeds();

        byte[] optimized = entry(folder.resolve("APP-optimized.EAR"), "web.war");
        assertOptimizedAndStarts(Files.write(folder.resolve("lib.jar"), entry(optimized, "WEB-INF/lib/LIB.JAR")));
        byte[] page = entry(optimized, "WEB-INF/classes/w/Page.class");
        assertThat(page).hasSizeLessThan(printer("w/Page", "page").length);
        Samples.write(folder.resolve("classes/w/Page.class"), page);
        assertThat(java("-cp", folder.resolve("classes"), "w.Page").succeeds().out())
                .isEqualTo("page");
        assertThat(entry(optimized, "WEB-INF/lib/keep-1.0.jar")).isEqualTo(app().bytes());
        assertThat(entry(optimized, "WEB-INF/lib/broken.jar")).isEqualTo(TEXT);
        assertThat(run.err())
                .contains("APP.EAR!/web.war!/WEB-INF/lib/keep-1.0.jar: excluded")
                .contains("broken.jar: not a zip archive");
    }

    @Test
    void keepsSpringBootsNestedJarsStored() throws Exception {
        Path output = optimize(new Jar()
                .printer("BOOT-INF/classes/", "a/Main", "hello")
                .stored("BOOT-INF/lib/lib.jar", app().bytes())
                .write(folder.resolve("boot.jar")));
        try (java.util.zip.ZipFile zip = new java.util.zip.ZipFile(output.toFile())) {
            assertThat(zip.getEntry("BOOT-INF/lib/lib.jar").getMethod()).isEqualTo(ZipEntry.STORED);
        }
        assertThat(entry(output, "BOOT-INF/classes/a/Main.class")).hasSizeLessThan(MAIN_SIZE);
        byte[] nested = entry(Files.readAllBytes(output), "BOOT-INF/lib/lib.jar");
        assertOptimizedAndStarts(Files.write(folder.resolve("lib.jar"), nested));
    }

    @Test
    void neverBreaksASignatureSilently() throws Exception {
        Path signed = app().write(folder.resolve("signed.jar"));
        Path keys = folder.resolve("keys.p12");
        Run.of(Run.tool(
                        "keytool",
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=test",
                        "-alias",
                        "key",
                        "-keystore",
                        keys,
                        "-storepass",
                        "secret"))
                .succeeds();
        Run.of(Run.tool("jarsigner", "-keystore", keys, "-storepass", "secret", signed, "key"))
                .succeeds();

        phin("optimize", signed).failsWith("signed.jar: is signed", "--strip-signatures");
        assertThat(folder.resolve("signed-optimized.jar")).doesNotExist();

        Path stripped = optimize(signed, "--strip-signatures");
        assertOptimizedAndStarts(stripped);
        assertThat(names(stripped)).containsExactly(Samples.MANIFEST, "a/Main.class");
        assertThat(new String(entry(stripped, Samples.MANIFEST), UTF_8)).doesNotContain("Digest", "Name:");

        Path outer = app().add("lib/signed.jar", Files.readAllBytes(signed)).write(folder.resolve("outer.jar"));
        assertThat(phin("optimize", outer, "--in-place", "--strip-signatures")
                        .succeeds()
                        .err())
                .contains("lib/signed.jar: signed");
        assertThat(signed).hasBinaryContent(entry(outer, "lib/signed.jar"));
    }

    @Test
    void keepsWhatIsOnlyNamedLikeASignature() throws Exception {
        Path jar = app().add("META-INF/BOOT.SF", new byte[0])
                .add("META-INF/server.rsa", new byte[1])
                .write(folder.resolve("boot.jar"));
        Path output = optimize(jar);
        assertOptimizedAndStarts(output);
        assertThat(names(output)).isEqualTo(names(jar));

        Path signed = app().add("META-INF/BOOT.SF", new byte[0])
                .add("META-INF/server.rsa", new byte[1])
                .add("META-INF/KEY.SF", new byte[1])
                .add("META-INF/key.ec", new byte[1])
                .write(folder.resolve("signed.jar"));
        assertThat(names(optimize(signed, "--strip-signatures"))).isEqualTo(names(jar));
    }

    @Test
    void leavesAModuleWhoseHashIsRecorded() throws Exception {
        Path pinned = new Jar()
                .add("module-info.class", module("pinned", null))
                .printer("", "p/P", "x")
                .write(folder.resolve("mods/pinned.jar"));
        byte[] hash = MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(pinned));
        byte[] descriptor = module("app", new ModuleHashesAttribute("SHA-256", List.of("pinned"), List.of(hash)));
        Path app = app().add("module-info.class", descriptor).write(folder.resolve("mods/app.jar"));
        Path output = optimize(folder.resolve("mods"));

        assertThat(output.resolve("pinned.jar")).hasSameBinaryContentAs(pinned);
        assertThat(entry(output.resolve("app.jar"), "module-info.class")).isEqualTo(descriptor);
        assertThat(entry(output.resolve("app.jar"), "a/Main.class")).hasSizeLessThan(MAIN_SIZE);
        assertThat(java("-p", output, "-m", "app/a.Main").succeeds().out()).isEqualTo("hello");

        assertThat(optimize(pinned, "-cp", app.toString())).hasSameBinaryContentAs(pinned);
    }

    private static byte[] module(String name, ModuleHashesAttribute hashes) {
        ClassWriter type = new ClassWriter(0);
        type.visit(Opcodes.V17, Opcodes.ACC_MODULE, "module-info", null, null, null);
        type.visitModule(name, 0, null).visitRequire("java.base", Opcodes.ACC_MANDATED, null);
        if (hashes != null) {
            type.visitAttribute(hashes);
        }
        return type.toByteArray();
    }

    @Test
    void takesPathsWithSpacesAndAccents() throws Exception {
        Needs.require(
                File.separatorChar == '\\'
                        || System.getProperty("sun.jnu.encoding").equals("UTF-8"),
                "the locale does not use UTF-8");
        assertOptimizedAndStarts(optimize(app().write(folder.resolve("mes données/é à.jar"))));
    }

    @Test
    void takesAnEmptyArchive() throws Exception {
        Path empty = new Jar().write(folder.resolve("empty.jar"));
        assertThat(optimize(empty)).hasSameBinaryContentAs(empty);
    }

    @Test
    void writesTheSameBytesOnAnyNumberOfThreads() throws Exception {
        Jar jar = app();
        for (int i = 0; i < 600; i++) {
            jar.printer("", "a/C" + i, "text " + i);
        }
        Path input = jar.add("lib.jar", app().bytes()).write(folder.resolve("app.jar"));
        byte[] onOne = Files.readAllBytes(optimize(input, "--threads", "1"));
        assertThat(optimize(input, "--threads", "32")).hasBinaryContent(onOne);
    }
}
