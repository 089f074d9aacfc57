// needs org.hibernate.orm:hibernate-core:7.4.17.Final com.h2database:h2:2.5.252
package app;

import jakarta.persistence.*;
import java.time.LocalDate;
import java.util.*;
import java.util.logging.LogManager;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;

public class Persistence {
    @Entity(name = "Author")
    public static class Author {
        @Id @GeneratedValue Long id;
        String name;
        @OneToMany(mappedBy = "author", cascade = CascadeType.ALL) List<Book> books = new ArrayList<>();
        public String getName() { return name; }
    }

    @Entity(name = "Book")
    public static class Book {
        @Id @GeneratedValue Long id;
        @Version int version;
        LocalDate printed;
        @ManyToOne(fetch = FetchType.LAZY) Author author;
    }

    public static void main(String[] args) {
        LogManager.getLogManager().reset();
        try (SessionFactory factory = new Configuration().addAnnotatedClass(Author.class).addAnnotatedClass(Book.class)
                .setProperty("hibernate.connection.url", "jdbc:h2:mem:shelf")
                .setProperty("hibernate.show_sql", "true")
                .setProperty("hibernate.hbm2ddl.auto", "create").buildSessionFactory()) {
            factory.inTransaction(session -> {
                Author author = new Author();
                author.name = "Ada";
                Book book = new Book();
                book.author = author;
                book.printed = LocalDate.of(1843, 9, 1);
                author.books.add(book);
                session.persist(author);
            });
            factory.inTransaction(session -> {
                Book book = session.createQuery("from Book where year(printed) < 1900", Book.class).getSingleResult();
                System.out.println(book.printed + " " + book.author.getName());
            });
        }
    }
}
