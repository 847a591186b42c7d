import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** Unpacks an uploaded ZIP archive into a folder. */
public final class ArchiveExtractor {
    private final Path destination;

    public ArchiveExtractor(Path destination) {
        this.destination = destination.toAbsolutePath().normalize();
    }

    public int extract(InputStream upload) throws IOException {
        int files = 0;
        try (ZipInputStream zip = new ZipInputStream(upload)) {
            ZipEntry entry;
            while ((entry = zip.getNextEntry()) != null) {
                Path target = destination.resolve(entry.getName());
                if (entry.isDirectory()) {
                    Files.createDirectories(target);
                    continue;
                }
                Files.createDirectories(target.getParent());
                Files.copy(zip, target);
                files++;
            }
        }
        return files;
    }

    public static void main(String[] args) throws IOException {
        int files = new ArchiveExtractor(Path.of(args[0])).extract(System.in);
        System.out.println(files + " files extracted");
    }
}
