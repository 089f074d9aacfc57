package dev.phin.it.files;

import static dev.phin.it.files.Run.phin;
import static dev.phin.it.files.Samples.app;
import static dev.phin.it.files.Samples.entry;
import static dev.phin.it.files.Samples.printer;
import static dev.phin.it.files.Samples.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.it.files.Samples.Jar;
import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.jar.Attributes;
import java.util.jar.Manifest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A hash that the input records about its own files is true in the output. */
class RecordedHashesTest {
    private static final String BILL = "META-INF/sbom/application.cdx.json";
    private static final String LIB = "BOOT-INF/lib/a.jar";

    @TempDir
    Path folder;

    byte[] library;

    @BeforeEach
    void createLibrary() throws Exception {
        library = app().bytes();
    }

    private static String hash(String algorithm, byte[] file) throws Exception {
        return HexFormat.of().formatHex(MessageDigest.getInstance(algorithm).digest(file));
    }

    private static byte[] bill(byte[] file) throws Exception {
        return "{\"bomFormat\": \"CycloneDX\", \"hashes\": [\"%s\", \"%s\"]}"
                .formatted(hash("SHA-256", file), hash("MD5", file))
                .getBytes(UTF_8);
    }

    private byte[] optimize(Jar jar) throws Exception {
        Path file = jar.write(folder.resolve("app.jar"));
        phin("optimize", file, "--in-place").succeeds();
        return Files.readAllBytes(file);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        MD5      | bom.json     | {"bomFormat": "CycloneDX", "content": "%s"}
        SHA-1    | app.spdx     | SPDXVersion: SPDX-2.3 FileChecksum: SHA1: %s
        SHA-224  | deps.json    | {"spdxVersion": "SPDX-2.3", "checksumValue": "%s"}
        SHA-384  | deps.xml     | <bom xmlns="http://cyclonedx.org/schema/bom/1.6"><hash>%s</hash></bom>
        SHA-512  | sbom/app.dat | {"bomFormat": "CycloneDX", "content": "%s"}
        SHA3-256 | app.cdx.json | {"bomFormat": "CycloneDX", "content": "%s"}
        """)
    void bringsABillUpToDate(String algorithm, String name, String format) throws Exception {
        String before = format.formatted(hash(algorithm, library));
        String after = format.formatted(hash(algorithm, library).toUpperCase(Locale.ROOT));
        byte[] output = optimize(new Jar()
                .add("first/" + name, before.getBytes(UTF_8))
                .printer("", "b/B", "x")
                .stored(LIB, library)
                .add("last/" + name, after.getBytes(UTF_8)));

        assertThat(entry(entry(output, LIB), "a/Main.class")).hasSizeLessThan(printer("a/Main", "hello").length);
        assertThat(entry(output, "b/B.class")).hasSizeLessThan(printer("b/B", "x").length);
        String hash = hash(algorithm, entry(output, LIB));
        assertThat(entry(output, "first/" + name)).asString(UTF_8).isEqualTo(format.formatted(hash));
        assertThat(entry(output, "last/" + name))
                .asString(UTF_8)
                .isEqualTo(format.formatted(hash.toUpperCase(Locale.ROOT)));
    }

    @Test
    void followsBillsAtEveryDepthOfADirectory() throws Exception {
        byte[] war = new Jar().add(BILL, bill(library)).add(LIB, library).bytes();
        byte[] other = new Jar().add(LIB, library).add(BILL, bill(library)).bytes();
        byte[] ear = new Jar()
                .add(BILL, bill(war))
                .add("a.war", war)
                .add("b.war", other)
                .bytes();
        write(folder.resolve("bom.json"), bill(ear));
        write(folder.resolve("z.ear"), ear);
        phin("optimize", folder, "--in-place").succeeds();

        ear = Files.readAllBytes(folder.resolve("z.ear"));
        assertThat(folder.resolve("bom.json")).hasBinaryContent(bill(ear));
        assertThat(entry(ear, BILL)).isEqualTo(bill(entry(ear, "a.war")));
        for (String name : new String[] {"a.war", "b.war"}) {
            byte[] optimized = entry(entry(ear, name), LIB);
            assertThat(optimized).isNotEqualTo(library);
            assertThat(entry(entry(ear, name), BILL)).isEqualTo(bill(optimized));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        BOOT-INF/lib/a.jar.sha1 | %s
        SHA1SUMS                | %s  BOOT-INF/lib/a.jar
        libraries.properties    | a.jar=%s
        BOOT-INF/lib/a.jar.asc  | -----BEGIN PGP SIGNATURE-----
        bom.json                | {"bomFormat": "CycloneDX", "content": "%s", "signature": {}}
        app.spdx                | SPDXVersion: SPDX-2.3 SHA1: %s PackageVerificationCode: 0
        """)
    void copiesAJarThatAnyOtherFileVouchesFor(String name, String format) throws Exception {
        byte[] text = format.formatted(hash("SHA-1", library)).getBytes(UTF_8);
        byte[] free = new Jar().printer("", "b/B", "x").bytes();
        Path jar = new Jar()
                .add(LIB, library)
                .add("free.jar", free)
                .add(name, text)
                .write(folder.resolve("app.jar"));

        assertThat(phin("optimize", jar, "--in-place").succeeds().err()).containsPattern("a.jar: .*" + name);
        assertThat(entry(jar, LIB)).isEqualTo(library);
        assertThat(entry(jar, name)).isEqualTo(text);
        assertThat(entry(jar, "free.jar")).isNotEqualTo(free);
    }

    @ParameterizedTest
    @ValueSource(strings = {"recorded", "elsewhere", "foreign", "twice", "comment"})
    void copiesAJarWhoseRecordCannotFollow(String obstacle) throws Exception {
        String sha1 = hash("SHA-1", library);
        Jar jar = new Jar()
                .add(LIB, library, entry -> entry.setComment(obstacle.equals("comment") ? "UNPACK:" + sha1 : ""));
        switch (obstacle) {
            case "recorded" ->
                jar.add(BILL, bill(library))
                        .add(BILL + ".md5", hash("MD5", bill(library)).getBytes(UTF_8));
            case "elsewhere" ->
                jar.add("b.jar", new Jar().add(BILL, bill(library)).bytes());
            case "foreign" -> jar.add(BILL, ("bomFormat BLAKE3 " + "0f".repeat(32)).getBytes(UTF_8));
            case "twice" -> jar.add(BILL, bill(library)).add("copy.jar", library);
            default -> {}
        }
        assertThat(entry(optimize(jar), LIB)).isEqualTo(library);
    }

    @ParameterizedTest
    @ValueSource(strings = {"MD5", "SHA-1", "SHA-256", "SHA-384", "SHA-512"})
    void copiesWhatAManifestHasDigestsOf(String algorithm) throws Exception {
        byte[] listed = printer("b/B", "x");
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        for (String name : new String[] {"b/B.class", LIB}) {
            byte[] digest = MessageDigest.getInstance(algorithm).digest(name.equals(LIB) ? library : listed);
            Attributes section = new Attributes();
            section.putValue(algorithm + "-Digest", Base64.getEncoder().encodeToString(digest));
            manifest.getEntries().put(name, section);
        }
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        manifest.write(text);
        byte[] output = optimize(new Jar()
                .add(Samples.MANIFEST, text.toByteArray())
                .add("b/B.class", listed)
                .printer("", "b/C", "x")
                .add(LIB, library));

        assertThat(entry(output, "b/B.class")).isEqualTo(listed);
        assertThat(entry(output, LIB)).isEqualTo(library);
        assertThat(entry(output, "b/C.class")).hasSizeLessThan(listed.length);
    }

    @Test
    void copiesAnInputThatAnotherRecords() throws Exception {
        Path recorded = write(folder.resolve("a.jar"), library);
        phin("optimize", recorded, new Jar().add(BILL, bill(library)).write(folder.resolve("b.jar")), "--in-place")
                .succeeds();
        assertThat(recorded).hasBinaryContent(library);
    }
}
