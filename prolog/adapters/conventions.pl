:- module(adapters_conventions, []).    % A released path.
:- reexport('../loading/conventions').
