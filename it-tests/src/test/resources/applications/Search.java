// needs org.apache.lucene:lucene-queryparser:10.6.0 org.apache.lucene:lucene-analysis-common:10.6.0
package app;

import java.nio.file.*;
import java.util.logging.LogManager;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.custom.CustomAnalyzer;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.queryparser.classic.QueryParser;
import org.apache.lucene.search.*;
import org.apache.lucene.store.*;

public class Search {
    public static void main(String[] args) throws Exception {
        LogManager.getLogManager().reset();
        Analyzer analyzer = CustomAnalyzer.builder().withTokenizer("standard").addTokenFilter("lowercase")
                .addTokenFilter("snowballPorter", "language", "English").build();
        try (Directory index = FSDirectory.open(Files.createTempDirectory(Path.of(""), "index"))) {
            try (IndexWriter writer = new IndexWriter(index, new IndexWriterConfig(analyzer))) {
                for (int i = 0; i < 20_000; i++) {
                    Document document = new Document();
                    document.add(new TextField("text", "Running dogs " + i % 97 + " jumped " + i % 13, Field.Store.YES));
                    writer.addDocument(document);
                }
            }
            IndexSearcher searcher = new IndexSearcher(DirectoryReader.open(index));
            Query query = new QueryParser("text", analyzer).parse("+run +\"dog 5\" jum~ 1*");
            System.out.println(query + " " + searcher.count(query));
        }
    }
}
