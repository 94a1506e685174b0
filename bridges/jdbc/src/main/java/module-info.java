/** Results of SQL queries as rows, and rows into tables. */
module dev.inlay.jdbc {
    requires transitive dev.inlay;
    requires transitive java.sql;

    exports dev.inlay.jdbc;
}
