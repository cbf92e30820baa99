#include "vp/trace/database.h"

#include <sqlite3.h>

#include <stdexcept>

namespace pqvp {

Database::Database(const std::filesystem::path& path, const std::string& first_statements)
    : handle_(nullptr, sqlite3_close) {
    sqlite3* handle = nullptr;
    // An absolute path is never taken for a URI.
    const int result =
        sqlite3_open_v2(std::filesystem::absolute(path).c_str(), &handle,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
    handle_.reset(handle);
    check(result);
    execute(first_statements);
}

void Database::execute(const std::string& statements) {
    check(sqlite3_exec(handle_.get(), statements.c_str(), nullptr, nullptr, nullptr));
}

void Database::check(int result) const {
    if (result != SQLITE_OK && result != SQLITE_DONE) {
        throw std::runtime_error(std::string("cannot write the trace: ") + sqlite3_errmsg(handle_.get()));
    }
}

Table::Table(Database& database, const std::string& name, const std::string& columns)
    : database_(database), insert_(nullptr, sqlite3_finalize) {
    database.execute("CREATE TABLE " + name + " (" + columns + ")");
    std::string sql = "INSERT INTO " + name + " VALUES (?";
    for (const char letter : columns) sql += letter == ',' ? ", ?" : "";
    sqlite3_stmt* statement = nullptr;
    database.check(sqlite3_prepare_v2(database.handle_.get(), (sql + ")").c_str(), -1, &statement, nullptr));
    insert_.reset(statement);
}

void Table::insert(std::initializer_list<Cell> row) {
    sqlite3_stmt* statement = insert_.get();
    int column = 0;
    for (const Cell& cell : row) {
        ++column;
        if (const auto* number = std::get_if<int64_t>(&cell)) {
            sqlite3_bind_int64(statement, column, *number);
        } else if (const auto* text = std::get_if<std::string_view>(&cell)) {
            sqlite3_bind_text(statement, column, text->data(), static_cast<int>(text->size()), SQLITE_STATIC);
        } else {
            sqlite3_bind_null(statement, column);
        }
    }
    database_.check(sqlite3_step(statement));
    sqlite3_reset(statement);
}

}  // namespace pqvp
