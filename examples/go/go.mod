module fitline

go 1.19
