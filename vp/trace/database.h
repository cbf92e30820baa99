// The little of SQLite that writing a trace needs.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <variant>

struct sqlite3;
struct sqlite3_stmt;

namespace pqvp {

/// Every failure throws std::runtime_error with SQLite's reason.
class Database {
public:
    Database(const std::filesystem::path& path, const std::string& first_statements);
    void execute(const std::string& statements);

private:
    friend class Table;
    void check(int result) const;

    std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

using Cell = std::variant<std::monostate, int64_t, std::string_view>;

class Table {
public:
    /// Creates the table. `columns` are SQL definitions parted by commas.
    Table(Database& database, const std::string& name, const std::string& columns);
    void insert(std::initializer_list<Cell> row);

private:
    Database& database_;
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> insert_;
};

}  // namespace pqvp
